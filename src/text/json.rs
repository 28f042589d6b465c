//! JSON from outside, read within a bound on memory.
//!
//! A parsed value takes far more room than its text: `{"a":1}` has 7 bytes, and over 600 as a tree.
//! A limit on a file's size therefore does not bound memory, and one on the number of values does.

use std::cell::Cell;
use std::fmt;

use serde::de::{DeserializeSeed, Error, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::{Map, Value};

/// The most values in one document, which then takes up to about 320 MiB.
pub const MOST_VALUES: usize = 4_000_000;
/// An object takes the room of this many plain values, and counts as that many.
const VALUES_IN_AN_OBJECT: usize = 8;

/// Any JSON value of at most `MOST` values.
pub struct BoundedValue<const MOST: usize = MOST_VALUES>(pub Value);

impl<'de, const MOST: usize> Deserialize<'de> for BoundedValue<MOST> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        CountingReader { count: &Cell::new(0), most: MOST }.deserialize(deserializer).map(Self)
    }
}

/// The values of a JSON or JSON Lines document, which share one bound.
pub fn values_in(text: &str) -> serde_json::Result<Vec<Value>> {
    let reader = CountingReader { count: &Cell::new(0), most: MOST_VALUES };
    let mut deserializer = serde_json::Deserializer::from_str(text);
    let mut values = Vec::new();
    while deserializer.end().is_err() {
        values.push(reader.deserialize(&mut deserializer)?);
    }
    Ok(values)
}

/// Builds a `Value`, and fails as soon as it has too many parts.
#[derive(Clone, Copy)]
struct CountingReader<'a> {
    count: &'a Cell<usize>,
    most: usize,
}

impl CountingReader<'_> {
    fn add<E: Error>(self, values: usize) -> Result<(), E> {
        self.count.set(self.count.get() + values);
        if self.count.get() > self.most {
            return Err(E::custom(format_args!("it has more than the limit of {} values; split it", self.most)));
        }
        Ok(())
    }
}

impl<'de> DeserializeSeed<'de> for CountingReader<'_> {
    type Value = Value;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Value, D::Error> {
        self.add(1)?;
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for CountingReader<'_> {
    type Value = Value;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("any JSON value")
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_bool<E>(self, value: bool) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_i64<E>(self, value: i64) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_u64<E>(self, value: u64) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_f64<E>(self, value: f64) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_str<E>(self, value: &str) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut elements: A) -> Result<Value, A::Error> {
        let mut list = Vec::new();
        while let Some(element) = elements.next_element_seed(self)? {
            list.push(element);
        }
        list.shrink_to_fit();
        Ok(Value::Array(list))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<Value, A::Error> {
        self.add(VALUES_IN_AN_OBJECT - 1)?;
        let mut object = Map::new();
        while let Some(name) = fields.next_key()? {
            // The name takes room too.
            self.add(1)?;
            object.insert(name, fields.next_value_seed(self)?);
        }
        Ok(Value::Object(object))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_within_the_bound_is_read_as_it_is() {
        let text = r#"{"a": [1, -2, 0.5, null, true, "ż\n"], "b": {}}"#;
        let BoundedValue::<25>(value) = serde_json::from_str(text).unwrap();
        assert_eq!(value, serde_json::from_str::<Value>(text).unwrap());
        assert!(serde_json::from_str::<BoundedValue<24>>(text).is_err());
    }

    #[test]
    fn json_lines_give_a_value_each() {
        assert_eq!(values_in("1\n[2]\n\n").unwrap(), [Value::from(1), Value::from([2])]);
        assert!(values_in("1\n[2").is_err());
    }
}
