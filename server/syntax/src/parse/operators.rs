//! Expressions made with operators. Each step adds exactly one node.

use super::lexer::{Token, TokenKind};
use super::parser::{Context, Parser};
use super::tree::Mark;
use crate::{Kind, Role, Span};

/// From the loosest to the tightest.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Precedence {
    Any,
    Implication,
    Equivalence,
    ExclusiveOr,
    Or,
    And,
    Comparison,
    Concatenation,
    Sum,
    Remainder,
    Product,
    Power,
}

/// An operator comes before those that are its first words.
const WORD_OPERATORS: &[(&[&str], Precedence)] = &[
    (&["and"], Precedence::And),
    (&["or"], Precedence::Or),
    (&["eq"], Precedence::Comparison),
    (&["neq"], Precedence::Comparison),
    (&["is", "not"], Precedence::Comparison),
    (&["is"], Precedence::Comparison),
    (&["gt"], Precedence::Comparison),
    (&["gte"], Precedence::Comparison),
    (&["ge"], Precedence::Comparison),
    (&["lt"], Precedence::Comparison),
    (&["lte"], Precedence::Comparison),
    (&["le"], Precedence::Comparison),
    (&["equal"], Precedence::Comparison),
    (&["not", "equal"], Precedence::Comparison),
    (&["contains"], Precedence::Comparison),
    (&["ct"], Precedence::Comparison),
    (&["does", "not", "contain"], Precedence::Comparison),
    (&["nct"], Precedence::Comparison),
    (&["greater", "than", "or", "equal", "to"], Precedence::Comparison),
    (&["greater", "than"], Precedence::Comparison),
    (&["less", "than", "or", "equal", "to"], Precedence::Comparison),
    (&["less", "than"], Precedence::Comparison),
    (&["mod"], Precedence::Remainder),
    (&["exp"], Precedence::Power),
    (&["xor"], Precedence::ExclusiveOr),
    (&["eqv"], Precedence::Equivalence),
    (&["imp"], Precedence::Implication),
];

impl Parser<'_> {
    pub fn expression_in(&mut self, role: Role) {
        self.expression();
        self.set_role(role);
    }

    pub fn expression(&mut self) {
        self.nested(|parser| {
            let has_var = parser.eat_var();
            let mark = parser.mark();
            parser.conditional();
            parser.assignment(mark, has_var);
        });
    }

    pub fn eat_var(&mut self) -> bool {
        self.at_word("var") && self.peek().kind == TokenKind::Word && self.eat(TokenKind::Word)
    }

    /// Makes the expression that began at the mark the target of an assignment, if one follows.
    pub fn assignment(&mut self, mark: Mark, has_var: bool) {
        let is_assigned = matches!(self.token.kind, TokenKind::Equals | TokenKind::CompoundEquals);
        if !is_assigned && !has_var {
            return;
        }
        self.set_role(Role::Target);
        let mut operator = Span::new(mark.start, mark.start);
        if is_assigned {
            self.check_target();
            operator = self.bump();
            self.expression_in(Role::Value);
        }
        let assignment = self.finish(mark, Kind::Assign);
        (assignment.name, assignment.marked) = (operator, has_var);
    }

    pub fn check_target(&mut self) {
        let is_variable = matches!(self.tree.last().kind, Kind::Identifier | Kind::Member | Kind::Index | Kind::Null);
        // Lucee takes whatever ends in a string or a number for a variable's name, as in `"a" & "b" = 1`.
        let last = self.previous.of(self.text);
        let is_computed_name = last.starts_with(|first: char| matches!(first, '"' | '\'' | '0'..='9'));
        // `+=` binds to the nearest operand, as in `a && b += 1`.
        let binds_tighter = self.at(TokenKind::CompoundEquals) && self.tree.last().kind != Kind::Call;
        if !is_variable && !is_computed_name && !binds_tighter {
            self.error(self.token.span, "Expected a variable before this `=`. To compare, write `==` or `eq`.");
        }
    }

    /// An expression without an assignment.
    pub fn conditional(&mut self) {
        let mark = self.mark();
        self.binary(Precedence::Any);
        if !self.at(TokenKind::Question) {
            return;
        }
        let question = self.bump();
        if self.at(TokenKind::Colon) {
            self.set_role(Role::Left);
            let operator = Span { end: self.bump().end, ..question };
            self.expression_in(Role::Right);
            self.finish(mark, Kind::Binary).name = operator;
            return;
        }
        self.set_role(Role::Condition);
        self.in_context(Context { before_colon: true, ..self.context }, |parser| parser.expression_in(Role::Then));
        if self.expect(TokenKind::Colon, "the `:` of `? :`") {
            self.expression_in(Role::Else);
        }
        self.finish(mark, Kind::Ternary);
    }

    /// Operands, and the operators between them that bind tighter than `floor`.
    fn binary(&mut self, floor: Precedence) {
        let mark = self.mark();
        self.unary();
        while let Some((operator, precedence)) = self.binary_operator().filter(|(_, own)| *own > floor) {
            if precedence == Precedence::Concatenation {
                while self.eat(TokenKind::Ampersand) {
                    self.binary(precedence);
                }
                self.finish(mark, Kind::Concat);
                continue;
            }
            self.set_role(Role::Left);
            while self.token.span.start < operator.end && !self.at_end() {
                self.bump();
            }
            self.binary(precedence);
            self.set_role(Role::Right);
            self.finish(mark, Kind::Binary).name = operator;
        }
    }

    fn binary_operator(&self) -> Option<(Span, Precedence)> {
        let precedence = match self.token.kind {
            TokenKind::Word => return self.word_operator(self.token),
            TokenKind::Or => Precedence::Or,
            TokenKind::And => Precedence::And,
            TokenKind::Comparison => Precedence::Comparison,
            // After a mistake among tags, the page has more likely begun again.
            TokenKind::Less if self.at_start_tag() || (self.is_broken && self.context.in_tag) => return None,
            TokenKind::Less => Precedence::Comparison,
            TokenKind::Greater if !self.context.in_tag => Precedence::Comparison,
            TokenKind::Ampersand => Precedence::Concatenation,
            TokenKind::Sign => Precedence::Sum,
            TokenKind::Percent => Precedence::Remainder,
            TokenKind::Product => Precedence::Product,
            TokenKind::Caret => Precedence::Power,
            _ => return None,
        };
        Some((self.token.span, precedence))
    }

    pub fn is_word_operator(&self, token: Token) -> bool {
        self.word_operator(token).is_some()
    }

    fn word_operator(&self, first: Token) -> Option<(Span, Precedence)> {
        let word = self.text_of(first);
        WORD_OPERATORS.iter().filter(|(words, _)| words[0].eq_ignore_ascii_case(word)).find_map(
            |(words, precedence)| {
                let mut last = first;
                for word in &words[1..] {
                    last = Some(self.after(last)).filter(|next| self.is_word(*next, word))?;
                }
                // Before `=` the word is the name of an attribute or a variable.
                let is_name = self.after(last).kind == TokenKind::Equals;
                (!is_name).then_some((Span { end: last.span.end, ..first.span }, *precedence))
            },
        )
    }

    fn unary(&mut self) {
        let mark = self.mark();
        let operator = if self.at_negation() {
            let operator = self.bump();
            self.nested(|parser| parser.binary(Precedence::And));
            operator
        } else if matches!(self.token.kind, TokenKind::Sign | TokenKind::Increment) {
            let operator = self.bump();
            self.chain();
            operator
        } else {
            self.chain();
            if !self.at(TokenKind::Increment) {
                return;
            }
            self.bump()
        };
        self.set_role(Role::Value);
        self.finish(mark, Kind::Unary).name = operator;
    }

    fn at_negation(&self) -> bool {
        let is_key = || matches!(self.peek().kind, TokenKind::Colon | TokenKind::Equals);
        self.at(TokenKind::Not) || (self.at_word("not") && !is_key())
    }

    /// Whether an expression can begin with the next token.
    pub fn at_expression(&self) -> bool {
        use TokenKind::*;
        matches!(
            self.token.kind,
            Word | Number | Dot | Quote | Hash | OpenParen | OpenBracket | OpenBrace | Not | Sign | Increment
        )
    }
}
