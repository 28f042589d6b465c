//! A table's declaration as JSON, for `schemas/` and for the metadata of its Parquet file.

use arrow_schema::DataType;
use serde_json::{Value, json};

use super::FORMAT;
use super::declare::{Column, Table};

pub fn schema<T: Table>() -> Value {
    let columns: Vec<Value> = T::members().iter().map(column_schema).collect();
    json!({"table": T::NAME, "format": FORMAT, "description": T::DESCRIPTION, "key": T::KEY, "columns": columns})
}

/// The type as pyarrow writes it, such as `list<string>`.
pub fn type_name(data_type: &DataType) -> String {
    match data_type {
        DataType::Utf8 => "string".into(),
        DataType::Timestamp(..) => "timestamp[us, UTC]".into(),
        DataType::List(item) => format!("list<{}>", type_name(item.data_type())),
        DataType::Struct(_) => "struct".into(),
        other => other.to_string().to_lowercase(),
    }
}

fn column_schema(Column { field, description, words, members }: &Column) -> Value {
    let mut schema = json!({
        "name": field.name(),
        "type": type_name(field.data_type()),
        "nullable": field.is_nullable(),
        "description": description,
    });
    if !words.is_empty() {
        schema["values"] = json!(words);
    }
    if !members.is_empty() {
        schema["fields"] = members.iter().map(column_schema).collect();
    }
    schema
}
