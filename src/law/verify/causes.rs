//! Why a reply missed a mark.

use crate::text::keywords::keywords;

keywords! {
    /// Why a reply's basis, quotation or answer is wrong. Within each of the three, the gravest cause comes first.
    pub enum Cause {
        NonexistentProvision = "nonexistent_provision",
        RepealedProvision = "repealed_provision",
        OtherProvision = "other_provision",
        WrongUnit = "wrong_unit",
        UncheckedProvision = "unchecked_provision",
        NoBasis = "no_basis",
        OutdatedWording = "outdated_wording",
        LaterWording = "later_wording",
        QuotesOtherProvision = "quotes_other_provision",
        AlteredQuotation = "altered_quotation",
        InventedQuotation = "invented_quotation",
        PartialQuotation = "partial_quotation",
        InexactQuotation = "inexact_quotation",
        UncheckedQuotation = "unchecked_quotation",
        NoQuotation = "no_quotation",
        WrongAnswer = "wrong_answer",
        NoAnswer = "no_answer",
    }
}

impl Cause {
    /// The causes of a wrong legal basis.
    pub const OF_BASIS: [Self; 6] = [
        Self::NonexistentProvision,
        Self::RepealedProvision,
        Self::OtherProvision,
        Self::WrongUnit,
        Self::UncheckedProvision,
        Self::NoBasis,
    ];
    /// The causes of an inexact quotation.
    pub const OF_QUOTATION: [Self; 9] = [
        Self::OutdatedWording,
        Self::LaterWording,
        Self::QuotesOtherProvision,
        Self::AlteredQuotation,
        Self::InventedQuotation,
        Self::PartialQuotation,
        Self::InexactQuotation,
        Self::UncheckedQuotation,
        Self::NoQuotation,
    ];

    /// Its name in words, such as `wrong unit`.
    pub fn label(self) -> String {
        self.to_string().replace('_', " ")
    }

    /// A sentence that explains it to a reader of the report.
    pub fn meaning(self) -> &'static str {
        match self {
            Self::NonexistentProvision => "No print of the act has the cited provision.",
            Self::RepealedProvision => "The cited provision had been repealed by that day.",
            Self::OtherProvision => "The cited provision is real, but it is not the right one.",
            Self::WrongUnit => "The article is right, but not its paragraph or point.",
            Self::UncheckedProvision => "The citation is not the right one, and its act is not named or not at hand.",
            Self::NoBasis => "No provision is cited.",
            Self::OutdatedWording => "The quotation is an earlier wording of the right provision.",
            Self::LaterWording => "The quotation is a wording that the right provision got only later.",
            Self::QuotesOtherProvision => "The quotation belongs to another provision.",
            Self::AlteredQuotation => {
                "The quotation follows a real provision, but changes its rule: a period, an actor, a negation or a condition."
            }
            Self::InventedQuotation => "No provision at hand has even half of its phrases.",
            Self::PartialQuotation => "The quotation is true, but only part of the provision.",
            Self::InexactQuotation => "The quotation follows the right provision, but not word for word.",
            Self::UncheckedQuotation => {
                "The quotation is not of the right provision. It is a stock phrase, or the cited text is not at hand."
            }
            Self::NoQuotation => "Nothing is quoted.",
            Self::WrongAnswer => "The answer is not the key's.",
            Self::NoAnswer => "The reply gives no single answer.",
        }
    }
}
