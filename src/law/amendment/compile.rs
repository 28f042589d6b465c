//! Walks an amending act, and turns each of its commands into operations.

use super::operation::{Change, Operation, Portion, Target};
use super::phrases::References;
use super::tokens::{Token, tokens, with_command_mended};
use super::{amended_act, clauses, quoted};
use crate::law::act::ActName;
use crate::law::running_text;
use crate::law::tree::{ActTree, CUT_MARK, UnitNode};
use crate::law::unit::{Unit, UnitLevel};
use crate::text::{regex, shortened};

/// A message quotes this many characters of a command.
const EXCERPT_CHARACTERS: usize = 160;

/// A command that is yet to be dated.
#[derive(Debug, Clone)]
pub struct UndatedCommand {
    pub amended_act: ActName,
    pub source: Unit,
    pub excerpt: String,
    pub operations: Vec<Operation>,
}

/// Every command of the act, in its order.
pub fn commands(act: &ActTree) -> Vec<UndatedCommand> {
    let mut commands = Vec::new();
    for (number, article) in act {
        find_amendments(&article.node, &Unit::of_article(number.clone()), &mut commands);
    }
    commands
}

/// Looks for units that name an act to amend. One may hide in a § of a final provision.
fn find_amendments(node: &UnitNode, unit: &Unit, commands: &mut Vec<UndatedCommand>) {
    let Some((amended_act, rest)) = amended_act::opening(&node.opening) else {
        for part in &node.parts {
            find_amendments(part, &part.unit_in(unit), commands);
        }
        return;
    };
    let has_verb = |words: &str| tokens(words).iter().any(|token| matches!(token, Token::Verb(_)));
    if node.any(&|node| has_verb(&node.opening) || node.is_cut()) {
        let mut amendment = AmendmentWalk { amended_act, commands: Vec::new() };
        amendment.walk(node, rest, unit, &[Target::default()]);
        commands.append(&mut amendment.commands);
    }
}

/// The commands that one article has for one act.
struct AmendmentWalk {
    amended_act: ActName,
    commands: Vec<UndatedCommand>,
}

impl AmendmentWalk {
    /// `words` are the node's own, less the name of the act.
    fn walk(&mut self, node: &UnitNode, words: &str, source: &Unit, scopes: &[Target]) {
        if node.is_repealed() {
            return;
        }
        if !node.parts.is_empty()
            && node.closing.is_empty()
            && let Some(scopes) = narrowed(&mended(words), scopes)
        {
            for part in &node.parts {
                self.walk(part, &part.opening, &part.unit_in(source), &scopes);
            }
            return;
        }
        let mut whole_command = words.to_owned();
        append_parts(node, &mut whole_command);
        let operations = self.operations(&tokens(&mended(&whole_command)), scopes, node.any(&UnitNode::is_cut));
        let excerpt = shortened(&whole_command, EXCERPT_CHARACTERS);
        self.commands.push(UndatedCommand {
            amended_act: self.amended_act.clone(),
            source: source.clone(),
            excerpt,
            operations,
        });
    }

    fn operations(&self, tokens: &[Token], scopes: &[Target], is_cut: bool) -> Vec<Operation> {
        if is_cut {
            return vec![self.rest_of_cut_article(tokens, scopes)];
        }
        if is_outside_provisions(tokens, scopes) {
            return vec![quoted::outside_provisions(&Target { portion: Portion::Outside, ..Target::default() })];
        }
        clauses::operations(tokens, &entered(scopes, tokens)).unwrap_or_else(|reason| {
            let unread = |target| Operation { target, change: Change::Unread(reason.clone()) };
            possible_targets(tokens, scopes).into_iter().map(unread).collect()
        })
    }

    /// Commands run in the order of the amended articles, so those that are lost start at the last one that is named.
    fn rest_of_cut_article(&self, tokens: &[Token], scopes: &[Target]) -> Operation {
        // The cut may have shortened a number, so only one with a word after it counts.
        let whole_tokens = &tokens[..tokens.len().saturating_sub(CUT_MARK.chars().count() + 1)];
        let own_start = possible_targets(whole_tokens, scopes).into_iter().filter_map(|target| target.unit).min();
        let earlier = self.commands.iter().rev().flat_map(|command| &command.operations);
        let start = own_start.or_else(|| earlier.filter_map(|operation| operation.target.unit.clone()).next());
        Operation {
            target: Target { unit: start.map(|unit| unit.whole_article()), ..Target::default() },
            change: Change::Cut,
        }
    }
}

/// Mends slips, and spells in one way a place within the wording that another amending act quotes.
fn mended(words: &str) -> String {
    let words = with_command_mended(words);
    let into_quotation = regex!(
        r"(?x) ^(?<command> w\x20(?:art\.|pkt|lit\.|tiret) [\w.^\x20]*?)
        (?: ,(?:\x20w)? | \x20(?:w\x20zakresie | w | dotyczącym) (?:\x20(?:dodawan|zmienian|dotycząc)\w+:?)? )
        \x20art\.\x20(?<rest> [^„]*)"
    );
    let Some(found) = into_quotation.captures(&words) else { return words };
    // A list of places has a conjunction, or a third article.
    let is_list = regex!(r" (?:i|oraz)(?: |$)|się").is_match(&found["command"])
        || regex!(r"^[\w.^§ ]*(?:,| i| oraz) (?:w )?art\.").is_match(&found["rest"]);
    match found.name("rest").filter(|_| !is_list) {
        Some(rest) => format!("{} w art. {}", &found["command"], &words[rest.start()..]),
        None => words,
    }
}

/// Where a list of commands is about one unit, a command of it that names another article is about wording
/// that the unit quotes.
fn entered(scopes: &[Target], tokens: &[Token]) -> Vec<Target> {
    let mut first_place = tokens.iter().skip_while(|token| matches!(token, Token::In | Token::After | Token::Verb(_)));
    match (scopes, first_place.next(), first_place.next()) {
        ([scope], Some(Token::Level(UnitLevel::Article)), Some(Token::Number(number)))
            if scope.quoted_in.is_none() && scope.unit.as_ref().is_some_and(|unit| unit.article() != number) =>
        {
            vec![Target { quoted_in: scope.unit.clone(), ..Target::default() }]
        }
        _ => scopes.to_vec(),
    }
}

/// A list that is no list of commands is read as one command, without its labels.
fn append_parts(node: &UnitNode, words: &mut String) {
    for part in &node.parts {
        words.push(' ');
        words.push_str(&part.opening);
        append_parts(part, words);
    }
    if !node.closing.is_empty() {
        words.push(' ');
        words.push_str(&node.closing);
    }
}

/// The places that the words before a list of commands name, or `None` if they say more than that.
fn narrowed(words: &str, scopes: &[Target]) -> Option<Vec<Target>> {
    let tokens = tokens(words);
    if is_outside_provisions(&tokens, scopes) {
        return Some(vec![Target { portion: Portion::Outside, ..Target::default() }]);
    }
    let Some((references, rest)) = References::starting(&tokens) else {
        return tokens.is_empty().then(|| scopes.to_vec());
    };
    let says_more = rest.iter().any(|token| *token != Token::And);
    if says_more { None } else { references.within(&entered(scopes, &tokens)) }
}

/// Whether the command is about an annex, a footnote or the preamble alone.
fn is_outside_provisions(tokens: &[Token], scopes: &[Target]) -> bool {
    let names_outside = tokens.contains(&Token::Portion(Portion::Outside));
    let names_article =
        tokens.contains(&Token::Level(UnitLevel::Article)) || scopes.iter().any(|scope| scope.unit.is_some());
    scopes.iter().all(|scope| scope.portion == Portion::Outside) || (names_outside && !names_article)
}

/// The articles that a command which cannot be read names or quotes. If it names none, it may touch any.
fn possible_targets(tokens: &[Token], scopes: &[Target]) -> Vec<Target> {
    let mut named = scopes.to_vec();
    let mut rest = tokens;
    let mut may_touch_any = false;
    while let [token, after @ ..] = rest {
        if let Token::Level(UnitLevel::Article) = token
            && let Some((references, after)) = References::starting(rest)
        {
            let targets = references.within(&[Target::default()]);
            may_touch_any |= targets.is_none();
            named.extend(targets.into_iter().flatten());
            rest = after;
            continue;
        }
        if let Token::Quotation(words) = token {
            let articles =
                running_text::read(words).units.into_iter().filter(|unit| unit.node.level == UnitLevel::Article);
            named.extend(articles.map(|article| Target::of_unit(Unit::of_article(article.node.number))));
        }
        may_touch_any |= matches!(token, Token::Act | Token::Division(_));
        rest = after;
    }
    let mut articles: Vec<Target> = Vec::new();
    for target in named {
        let Some(unit) = target.quoted_in.as_ref().or(target.unit.as_ref()) else { continue };
        let through = target.through.filter(|_| unit.level() == UnitLevel::Article);
        let article = Target { through, ..Target::of_unit(unit.whole_article()) };
        if articles.last() != Some(&article) {
            articles.push(article);
        }
    }
    if may_touch_any || articles.is_empty() {
        articles.push(Target::default());
    }
    articles
}
