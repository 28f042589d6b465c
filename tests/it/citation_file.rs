//! `CITATION.cff` says what the package and its releases say.

#[test]
fn it_has_the_packages_version_and_licence_and_the_releases_creator() {
    let release: toml::Table = toml::from_str(include_str!("../../pipelines/release.toml")).unwrap();
    let expected_lines = [
        format!("version: {}", env!("CARGO_PKG_VERSION")),
        format!("license: {}", env!("CARGO_PKG_LICENSE")),
        format!("  - name: {}", release["creator"].as_str().unwrap()),
    ];
    for expected in expected_lines {
        assert!(include_str!("../../CITATION.cff").lines().any(|line| line == expected), "no `{expected}`");
    }
}
