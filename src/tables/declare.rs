//! The one declaration of a table, from which its row type, Arrow schema and documentation come.

use std::sync::Arc;

use arrow_schema::{DataType, Field, TimeUnit};
use chrono::{DateTime, NaiveDate, Utc};
use serde::Serialize;
use serde::de::DeserializeOwned;

/// A Rust type that can be stored in a column.
pub trait Value {
    const NULLABLE: bool = false;
    /// The only texts that it can be, if there is such a list.
    const WORDS: &[&str] = &[];

    fn data_type() -> DataType;

    /// The columns within, for a record or a list of them.
    fn members() -> Vec<Column> {
        Vec::new()
    }
}

/// A column of a table, or a field of a record within one.
#[derive(Debug, Clone)]
pub struct Column {
    pub field: Field,
    pub description: String,
    /// The only texts that it can hold; empty if any.
    pub words: &'static [&'static str],
    pub members: Vec<Column>,
}

impl Column {
    pub fn of<T: Value>(name: &str, description: &str) -> Self {
        let field = Field::new(name, T::data_type(), T::NULLABLE);
        Self { field, description: description.trim().to_owned(), words: T::WORDS, members: T::members() }
    }
}

/// The row type of a table. `table!` implements it.
pub trait Table: Value + Serialize + DeserializeOwned {
    const NAME: &str;
    const DESCRIPTION: &str;
    /// The columns that sort the rows and tell them apart.
    const KEY: &[&str];

    fn key(&self) -> impl Ord + Serialize;

    /// The key for a message, such as `["DU/1964/93@2026-03-09-1a2b3c4d",17]`.
    fn key_text(&self) -> String {
        serde_json::to_string(&self.key()).unwrap_or_default()
    }
}

/// Declares a struct whose documented fields are columns, but for any in a last block `not stored { … }`.
macro_rules! record {
    ($(#[doc = $doc:literal])+ pub struct $name:ident {
        $($(#[doc = $field_doc:literal])+ pub $field:ident: $type:ty,)+
        $(not stored { $($(#[doc = $other_doc:literal])+ pub $other:ident: $other_type:ty,)+ })?
    }) => {
        $(#[doc = $doc])+
        #[derive(Debug, Clone, PartialEq, serde::Serialize, serde::Deserialize)]
        pub struct $name {
            $($(#[doc = $field_doc])+ pub $field: $type,)+
            $($($(#[doc = $other_doc])+ #[serde(skip)] pub $other: $other_type,)+)?
        }

        impl $crate::tables::declare::Value for $name {
            fn data_type() -> arrow_schema::DataType {
                arrow_schema::DataType::Struct(Self::members().into_iter().map(|column| column.field).collect())
            }

            fn members() -> Vec<$crate::tables::declare::Column> {
                vec![$($crate::tables::declare::Column::of::<$type>(stringify!($field), concat!($($field_doc),+)),)+]
            }
        }
    };
}
pub(crate) use record;

/// Declares a record that is the row of a table.
macro_rules! table {
    ($table:literal keyed by $($key:ident),+; $(#[doc = $doc:literal])+ pub struct $name:ident $fields:tt) => {
        $crate::tables::declare::record!($(#[doc = $doc])+ pub struct $name $fields);

        impl $crate::tables::declare::Table for $name {
            const NAME: &str = $table;
            const DESCRIPTION: &str = concat!($($doc),+).trim_ascii();
            const KEY: &[&str] = &[$(stringify!($key)),+];

            fn key(&self) -> impl Ord + serde::Serialize {
                ($(&self.$key,)+)
            }
        }
    };
}
pub(crate) use table;

/// Stores each type as one Arrow type, or, after `keywords:`, as one of its fixed words.
macro_rules! stored_as {
    (keywords: $($type:ty),+) => {
        $(impl $crate::tables::declare::Value for $type {
            const WORDS: &[&str] = <$type>::WORDS;

            fn data_type() -> arrow_schema::DataType {
                arrow_schema::DataType::Utf8
            }
        })+
    };
    ($($type:ty => $data_type:expr),+ $(,)?) => {
        $(impl $crate::tables::declare::Value for $type {
            fn data_type() -> arrow_schema::DataType {
                $data_type
            }
        })+
    };
}
pub(crate) use stored_as;

// Counts are stored signed, so that subtracting two in pandas cannot wrap round.
stored_as! {
    String => DataType::Utf8,
    bool => DataType::Boolean,
    i32 => DataType::Int32,
    u32 => DataType::Int32,
    u64 => DataType::Int64,
    f64 => DataType::Float64,
    NaiveDate => DataType::Date32,
    DateTime<Utc> => DataType::Timestamp(TimeUnit::Microsecond, Some("UTC".into())),
}

impl<T: Value> Value for Option<T> {
    const NULLABLE: bool = true;
    const WORDS: &[&str] = T::WORDS;

    fn data_type() -> DataType {
        T::data_type()
    }

    fn members() -> Vec<Column> {
        T::members()
    }
}

impl<T: Value> Value for Vec<T> {
    const WORDS: &[&str] = T::WORDS;

    fn data_type() -> DataType {
        DataType::List(Arc::new(Field::new("element", T::data_type(), T::NULLABLE)))
    }

    fn members() -> Vec<Column> {
        T::members()
    }
}
