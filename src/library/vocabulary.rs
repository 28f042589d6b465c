//! The small enums of the public results. They mirror the inner ones, which are thus free to change.

use std::fmt;

use serde::{Serialize, Serializer};

use crate::law::print::ProvisionStatus;
use crate::law::statutes::Certainty;
use crate::law::verdict::{Checked, Verdict};

/// Declares a public enum with the variants of an inner one, which prints and serialises as the inner one does.
macro_rules! public_mirror {
    ($(#[$meta:meta])* pub enum $name:ident of $inner:ident { $($(#[$variant_meta:meta])* $variant:ident,)+ }) => {
        $(#[$meta])*
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum $name {
            $($(#[$variant_meta])* $variant,)+
        }

        impl $name {
            pub(crate) fn of(inner: $inner) -> Self {
                match inner {
                    $($inner::$variant => Self::$variant,)+
                }
            }

            fn inner(self) -> $inner {
                match self {
                    $(Self::$variant => $inner::$variant,)+
                }
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
                fmt::Display::fmt(&self.inner(), formatter)
            }
        }

        impl Serialize for $name {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                self.inner().serialize(serializer)
            }
        }
    };
}

public_mirror! {
    /// What the verifier says of a citation. It prints and serialises in snake case: `not_found`.
    pub enum CitationVerdict of Verdict {
        /// The provision is in force that day, and any quotation of it is true.
        Ok,
        /// No print of the act has the provision.
        NotFound,
        /// The provision was repealed by that day, or was yet to come.
        NotInForce,
        /// The quotation is not the provision's wording of that day.
        Misquoted,
        /// What is at hand cannot say whether it is right. The finding gives the reason.
        Unchecked,
    }
}

impl CitationVerdict {
    /// Whether the text is wrong. What could not be checked is not a fault.
    pub fn is_fault(self) -> bool {
        self.inner().is_fault()
    }
}

public_mirror! {
    /// How much of what a text says was compared with the statute. It prints and serialises in lower case: `words`.
    pub enum CheckedExtent of Checked {
        /// Only whether the provision exists and is in force.
        Existence,
        /// Also whether the provision has each period, sum or penalty that the sentence gives.
        Figures,
        /// A quotation, word for word.
        Words,
    }
}

public_mirror! {
    /// How sure a wording is for a day. It prints and serialises in lower case: `confirmed`.
    pub enum WordingCertainty of Certainty {
        /// The prints on both sides of the day agree, or a print dates the wording, or no amendment lies between.
        Confirmed,
        /// Only a print on one side of the day speaks for it, so the law may have differed.
        Nearest,
        /// The prints on the two sides of the day differ, and nothing dates the change.
        Changed,
        /// No print gives the words of that day.
        Missing,
    }
}

public_mirror! {
    /// The state in which a print has a provision. It prints and serialises in snake case: `in_force`.
    pub enum PrintedStatus of ProvisionStatus {
        /// It applies.
        InForce,
        /// The print says `(uchylony)` or `(utracił moc)`.
        Repealed,
        /// The print says `(pominięty)`, and leaves the words out.
        Omitted,
        /// It is enacted, but the print gives no day from which it applies.
        Pending,
        /// The print says that it read otherwise in this period, but not how.
        NotPrinted,
        /// The copy breaks off within it.
        Cut,
    }
}

/// Why nothing can be said of a cited provision on any day.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Absence {
    /// No print of the act is held, so the provision may well exist.
    ActNotHeld,
    /// Prints of the act are held, and none has the provision.
    UnitNotInAct,
}
