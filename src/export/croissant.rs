//! The release as Croissant 1.0 metadata.

use arrow_schema::DataType;
use serde_json::{Value, json};

use super::card::{DESCRIPTION, bibtex_entry};
use super::files::ReleasedTable;
use crate::config::release::ReleaseSettings;
use crate::tables::declare::Column;

/// The terms that the standard context maps into Croissant's namespace under their own names.
const TERMS: &str = "citeAs column extract field fileProperty fileObject fileSet format includes isLiveDataset jsonPath key md5 \
    parentField path recordSet references regex repeated replace samplingRate separator source subField transform equivalentProperty";

/// The standard JSON-LD context of a Croissant file.
fn context() -> Value {
    let mut context = json!({
        "@language": "en",
        "@vocab": "https://schema.org/",
        "sc": "https://schema.org/",
        "cr": "http://mlcommons.org/croissant/",
        "rai": "http://mlcommons.org/croissant/RAI/",
        "dct": "http://purl.org/dc/terms/",
        "conformsTo": "dct:conformsTo",
        "data": {"@id": "cr:data", "@type": "@json"},
        "examples": {"@id": "cr:examples", "@type": "@json"},
        "dataType": {"@id": "cr:dataType", "@type": "@vocab"},
    });
    for term in TERMS.split(' ') {
        context[term] = json!(format!("cr:{term}"));
    }
    context
}

/// The content of `croissant.json`.
pub fn describe(release: &ReleaseSettings, version: &str, tables: &[ReleasedTable]) -> Value {
    let mut dataset = json!({
        "@context": context(),
        "@type": "sc:Dataset",
        "conformsTo": "http://mlcommons.org/croissant/1.0",
        "name": release.name,
        "description": DESCRIPTION,
        "version": version,
        "inLanguage": "pl",
        "license": release.license,
        "creator": {"@type": "sc:Organization", "name": release.creator},
        "citeAs": bibtex_entry(release, version),
        "distribution": tables.iter().map(file_object).collect::<Value>(),
        "recordSet": tables.iter().map(record_set).collect::<Value>(),
    });
    if let Some(url) = &release.url {
        dataset["url"] = json!(url);
    }
    if let Some(day) = release.date {
        dataset["datePublished"] = json!(day.0.to_string());
    }
    dataset
}

fn file_object(table: &ReleasedTable) -> Value {
    json!({
        "@type": "cr:FileObject",
        "@id": table.path,
        "name": table.path,
        "contentUrl": table.path,
        // Readers do not know the registered type, `application/vnd.apache.parquet`.
        "encodingFormat": "application/x-parquet",
        "sha256": table.sha256,
    })
}

fn record_set(table: &ReleasedTable) -> Value {
    json!({
        "@type": "cr:RecordSet",
        "@id": table.name,
        "name": table.name,
        "description": table.description,
        "field": table.columns.iter().filter_map(|column| field(table, column)).collect::<Value>(),
    })
}

/// Describes a column, or returns `None` if Croissant has no type for it.
fn field(table: &ReleasedTable, column: &Column) -> Option<Value> {
    let name = column.field.name();
    let id = format!("{}/{name}", table.name);
    let source = json!({"fileObject": {"@id": table.path}, "extract": {"column": name}});
    let mut field = json!({"@type": "cr:Field", "@id": id, "name": name, "description": column.description});

    let mut data_type = column.field.data_type();
    if let DataType::List(element) = data_type {
        field["repeated"] = json!(true);
        data_type = element.data_type();
    }
    if let DataType::Struct(_) = data_type {
        field["subField"] = column.members.iter().filter_map(|member| sub_field(member, &id, &source)).collect();
    } else {
        field["dataType"] = json!(type_name(data_type)?);
        field["source"] = source;
    }
    Some(field)
}

/// Describes one member of a column that holds records.
fn sub_field(member: &Column, column_id: &str, column_source: &Value) -> Option<Value> {
    let name = member.field.name();
    let mut source = column_source.clone();
    source["transform"] = json!({"jsonPath": name});
    Some(json!({
        "@type": "cr:Field",
        "@id": format!("{column_id}/{name}"),
        "name": name,
        "description": member.description,
        "dataType": type_name(member.field.data_type())?,
        "source": source,
    }))
}

fn type_name(data_type: &DataType) -> Option<&'static str> {
    Some(match data_type {
        DataType::Utf8 => "sc:Text",
        DataType::Boolean => "sc:Boolean",
        DataType::Int32 | DataType::Int64 => "sc:Integer",
        DataType::Float64 => "sc:Float",
        DataType::Date32 | DataType::Timestamp(..) => "sc:Date",
        _ => return None,
    })
}
