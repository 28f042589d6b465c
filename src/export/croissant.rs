//! The release as Croissant 1.0 metadata.

use arrow_schema::DataType;
use serde_json::{Map, Value, json};

use super::card::{DESCRIPTION, citation};
use super::files::Written;
use crate::config::release::Release;
use crate::tables::declare::Column;

/// The terms that the standard context maps into Croissant's namespace under their own names.
const TERMS: &str = "citeAs column extract field fileProperty fileObject fileSet format includes isLiveDataset jsonPath key md5 \
    parentField path recordSet references regex repeated replace samplingRate separator source subField transform equivalentProperty";

fn context() -> Value {
    let mut context: Map<String, Value> =
        TERMS.split(' ').map(|term| (term.into(), format!("cr:{term}").into())).collect();
    let rest = json!({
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
    context.extend(rest.as_object().cloned().unwrap_or_default());
    context.into()
}

pub fn describe(release: &Release, version: &str, tables: &[Written]) -> Value {
    let file = |table: &Written| {
        // Readers do not know the registered type, `application/vnd.apache.parquet`.
        json!({"@type": "cr:FileObject", "@id": table.path, "name": table.path, "contentUrl": table.path,
               "encodingFormat": "application/x-parquet", "sha256": table.sha256})
    };
    let record_set = |table: &Written| {
        let fields: Vec<Value> = table.columns.iter().filter_map(|column| field(table, column)).collect();
        json!({"@type": "cr:RecordSet", "@id": table.name, "name": table.name, "description": table.description, "field": fields})
    };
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
        "citeAs": citation(release, version),
        "distribution": tables.iter().map(file).collect::<Value>(),
        "recordSet": tables.iter().map(record_set).collect::<Value>(),
    });
    let optional = [("url", release.url.clone()), ("datePublished", release.date.map(|day| day.0.to_string()))];
    optional
        .into_iter()
        .filter_map(|(name, value)| Some((name, value?)))
        .for_each(|(name, value)| dataset[name] = value.into());
    dataset
}

fn field(table: &Written, column: &Column) -> Option<Value> {
    let (data_type, is_list) = match column.field.data_type() {
        DataType::List(item) => (item.data_type(), true),
        other => (other, false),
    };
    let (id, name) = (format!("{}/{}", table.name, column.field.name()), column.field.name());
    let source = json!({"fileObject": {"@id": table.path}, "extract": {"column": name}});
    let mut field = json!({"@type": "cr:Field", "@id": id, "name": name, "description": column.description});
    if is_list {
        field["repeated"] = true.into();
    }
    if let DataType::Struct(_) = data_type {
        let member = |member: &Column| {
            let (name, mut source) = (member.field.name(), source.clone());
            source["transform"] = json!({"jsonPath": name});
            Some(
                json!({"@type": "cr:Field", "@id": format!("{id}/{name}"), "name": name, "description": member.description,
                        "dataType": type_name(member.field.data_type())?, "source": source}),
            )
        };
        field["subField"] = column.members.iter().filter_map(member).collect();
    } else {
        (field["dataType"], field["source"]) = (type_name(data_type)?.into(), source);
    }
    Some(field)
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
