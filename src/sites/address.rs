//! The addresses and names under which documents are asked for and stored.

use url::Url;

use crate::law::act::ActId;

/// An address whose fragment starts so names the language to ask for.
const LANGUAGE_FRAGMENT: &str = "language=";

/// The address of a document in one language, on a site that has one address for all of them. The language is in
/// the fragment, which the manifest keeps and no server sees. Each request for the address sends it as a header.
pub(super) fn in_language(mut url: Url, language: &str) -> Url {
    url.set_fragment(Some(&format!("{LANGUAGE_FRAGMENT}{language}")));
    url
}

/// The language that `in_language` has put in an address.
pub(super) fn language_of(url: &Url) -> Option<&str> {
    url.fragment()?.strip_prefix(LANGUAGE_FRAGMENT)
}

/// An act's id as the start of a file's name, such as `DU_2018_1000`.
pub(super) fn file_stem_of(act: &ActId) -> String {
    act.to_string().replace('/', "_")
}

/// `base` with more path segments, each escaped.
pub(super) fn address_under<'a>(base: &Url, segments: impl IntoIterator<Item = &'a str>) -> Url {
    let mut url = base.clone();
    if let Ok(mut path) = url.path_segments_mut() {
        path.pop_if_empty().extend(segments);
    }
    url
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_segment_cannot_leave_the_base_address() {
        let base = Url::parse("http://localhost/eli/").unwrap();
        assert_eq!(address_under(&base, ["acts", "a/b?c"]).as_str(), "http://localhost/eli/acts/a%2Fb%3Fc");
    }
}
