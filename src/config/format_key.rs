//! The `format` key, which any TOML file of `pipelines/` may have at its top.
//!
//! It is checked here and hidden from the file's own type, so no such type declares it. The key is skipped while the
//! text is read, and not cut out beforehand, so that errors keep their line numbers and list it among the known keys.

use std::fmt;

use anyhow::ensure;
use serde::de::value::StrDeserializer;
use serde::de::{DeserializeOwned, DeserializeSeed, Error, IgnoredAny, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};

/// The version of the files in `pipelines/`.
pub const FORMAT: u32 = 1;
const FORMAT_KEY: &str = "format";

/// Parses a whole file, unless its format is newer than this program's.
pub fn parse_versioned<T: DeserializeOwned>(text: &str) -> anyhow::Result<T> {
    #[derive(Deserialize)]
    struct Version {
        format: Option<u32>,
    }
    let format = toml::from_str::<Version>(text)?.format.unwrap_or(FORMAT);
    ensure!(format <= FORMAT, "format {format} needs a newer aplikant");
    Ok(T::deserialize(FileDeserializer(toml::Deserializer::parse(text)?))?)
}

/// Reads a file's top-level struct through `OtherKeys`.
struct FileDeserializer<D>(D);

impl<'de, D: Deserializer<'de>> Deserializer<'de> for FileDeserializer<D> {
    type Error = D::Error;

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, D::Error> {
        self.0.deserialize_struct(name, fields, FileVisitor { visitor, fields })
    }

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, D::Error> {
        self.deserialize_struct("", &[], visitor)
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf option unit unit_struct
        newtype_struct seq tuple tuple_struct map enum identifier ignored_any
    }
}

struct FileVisitor<V> {
    visitor: V,
    fields: &'static [&'static str],
}

impl<'de, V: Visitor<'de>> Visitor<'de> for FileVisitor<V> {
    type Value = V::Value;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.visitor.expecting(formatter)
    }

    fn visit_map<A: MapAccess<'de>>(self, entries: A) -> Result<V::Value, A::Error> {
        self.visitor.visit_map(OtherKeys { entries, fields: self.fields })
    }
}

/// A file's top-level entries, without `format`.
struct OtherKeys<A> {
    entries: A,
    fields: &'static [&'static str],
}

impl<'de, A: MapAccess<'de>> MapAccess<'de> for OtherKeys<A> {
    type Error = A::Error;

    fn next_key_seed<K: DeserializeSeed<'de>>(&mut self, mut seed: K) -> Result<Option<K::Value>, A::Error> {
        loop {
            match self.entries.next_key_seed(KeyReader { seed, fields: self.fields })? {
                None => return Ok(None),
                Some(FileKey::Other(key)) => return Ok(Some(key)),
                Some(FileKey::Format { unused_seed }) => {
                    self.entries.next_value::<IgnoredAny>()?;
                    seed = unused_seed;
                }
            }
        }
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, A::Error> {
        self.entries.next_value_seed(seed)
    }
}

enum FileKey<Seed, Key> {
    Format { unused_seed: Seed },
    Other(Key),
}

/// Hands each key but `format` to `seed`, which reads the keys of the file's own type.
struct KeyReader<K> {
    seed: K,
    fields: &'static [&'static str],
}

impl<'de, K: DeserializeSeed<'de>> DeserializeSeed<'de> for KeyReader<K> {
    type Value = FileKey<K, K::Value>;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Self::Value, D::Error> {
        let name = String::deserialize(deserializer)?;
        if name == FORMAT_KEY {
            return Ok(FileKey::Format { unused_seed: self.seed });
        }
        match self.seed.deserialize(StrDeserializer::<D::Error>::new(&name)) {
            Ok(key) => Ok(FileKey::Other(key)),
            Err(_) => {
                // Serde's message takes a static list, so a file that is refused leaks these few bytes.
                let mut known_keys = [&[FORMAT_KEY], self.fields].concat();
                known_keys.dedup();
                Err(D::Error::unknown_field(&name, known_keys.leak()))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(Debug, Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Dragon {
        heads: u32,
    }

    /// What the type would be if it declared the key itself.
    #[derive(Debug, Deserialize)]
    #[serde(deny_unknown_fields)]
    struct VersionedDragon {
        #[serde(default, rename = "format")]
        _format: u32,
        #[serde(rename = "heads")]
        _heads: u32,
    }

    #[test]
    fn the_key_is_optional_and_may_not_be_newer() {
        for text in ["heads = 3", "format = 1\nheads = 3", "heads = 3\nformat = 0"] {
            assert_eq!(parse_versioned::<Dragon>(text).unwrap().heads, 3);
        }
        let error = parse_versioned::<Dragon>("format = 2\nwings = 2").unwrap_err();
        assert_eq!(error.to_string(), "format 2 needs a newer aplikant");
    }

    #[test]
    fn errors_read_as_if_the_type_declared_the_key() {
        for text in
            ["format = 1\n\nwings = 2", "format = 1\n\nheads = 'x'", "format = 1", "heads = 1\n[tail]\nformat = 1"]
        {
            let expected = toml::from_str::<VersionedDragon>(text).unwrap_err().to_string();
            assert!(expected.contains("at line"), "{expected}");
            assert_eq!(parse_versioned::<Dragon>(text).unwrap_err().to_string(), expected);
        }
    }
}
