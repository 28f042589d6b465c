//! A small registry and made-up prints, for the tests of this folder.

use chrono::NaiveDate;

use super::act::{ActName, ActRef};
use super::print::{Print, PrintLayout, Provision, ProvisionStatus, Replay};
use super::registry::{RegisteredAct, Registry};
use super::unit::Unit;

pub fn day(text: &str) -> NaiveDate {
    text.parse().unwrap()
}

pub fn unit(text: &str) -> Unit {
    text.parse().unwrap()
}

pub fn civil_code() -> ActRef {
    ActRef::Known("DU/1964/93".parse().unwrap())
}

pub fn act(id: &str, date: &str, title: &str, abbreviation: &str) -> RegisteredAct {
    RegisteredAct {
        id: id.parse().unwrap(),
        name: ActName { date: Some(day(date)), title: title.to_owned() },
        area: None,
        abbreviations: vec![abbreviation.to_owned()],
        aliases: Vec::new(),
    }
}

/// Two codes and one other statute.
pub fn registry() -> Registry {
    let mut registry = Registry::default();
    registry.insert(act("DU/1964/93", "1964-04-23", "Kodeks cywilny", "k.c.")).unwrap();
    registry.insert(act("DU/1997/553", "1997-06-06", "Kodeks karny", "k.k.")).unwrap();
    registry.insert(act("DU/2001/7", "2001-03-05", "o hodowli smoków wawelskich i innych", "u.h.s.")).unwrap();
    registry
}

/// A print of the civil code.
pub fn print(as_of: &str, provisions: Vec<Provision>) -> Print {
    Print {
        id: as_of.to_owned(),
        act: civil_code(),
        name: ActName { date: Some(day("1964-04-23")), title: "Kodeks cywilny".to_owned() },
        as_of: day(as_of),
        unamended: None,
        layout: PrintLayout::Unified,
        wholly_in_force: None,
        provisions,
        replay: Replay::default(),
    }
}

/// A unit that is in force with no first or last day.
pub fn provision(address: &str, text: &str) -> Provision {
    Provision {
        unit: unit(address),
        page: 1,
        place: None,
        text: Some(text.to_owned()),
        closing: None,
        full_text: Some(text.to_owned()),
        status: ProvisionStatus::InForce,
        valid_from: None,
        valid_to: None,
    }
}

/// A unit that has no words, as it is repealed or left out.
pub fn wordless(address: &str, status: ProvisionStatus) -> Provision {
    Provision { text: None, full_text: None, status, ..provision(address, "") }
}
