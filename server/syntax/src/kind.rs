//! What a node is, and what it is to its parent.

/// What a node is. The roles of its children are in brackets.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    /// The root \[Item\].
    File,
    /// A component or interface \[Attribute, Item\].
    Component,
    /// \[Attribute\]
    Property,
    /// A declared function \[Attribute, Parameter, Body\].
    Function,
    /// An anonymous or arrow function, like `Function`. An arrow's body may be an expression.
    Closure,
    /// \[Attribute\]
    Parameter,
    /// A named argument, an attribute or a struct entry \[Key if it is computed, Value\].
    Pair,
    /// Statements \[Item\]. An expression stands for its own statement.
    Block,
    /// \[Condition, Then, Else\]. An `else if` is an `If` in the role `Else`.
    If,
    /// \[Condition, Body\], or \[Attribute, Body\] as a tag. The body holds the cases.
    Switch,
    /// \[Value, Body\], or \[Attribute, Body\] as a tag. The default case has no value.
    Case,
    /// `for in` \[Target, Value, Body\]; `for`, `while` and `do` \[Init, Condition, Step, Body\]; `loop` \[Attribute,
    /// Body\].
    Loop,
    /// \[Body, Item\]. The items are catches and a `Finally`; as tags, those stand inside the body.
    Try,
    /// \[Target, Body\], or \[Attribute, Body\] as a tag.
    Catch,
    /// \[Body\]
    Finally,
    /// \[Value\]
    Return,
    Break,
    Continue,
    /// Any other CFML tag, in tag or script spelling, `include`, `param` and `throw` too \[Attribute, Body\].
    Tag,
    /// Page text, HTML included. Runs of white space alone are left out.
    Text,
    /// `#expression#` in page text or in a string \[Value\].
    Output,
    /// A string or an unquoted attribute value \[Item: its `Output` parts\].
    String,
    Number,
    Boolean,
    Null,
    /// A bare name, `this` and `super` included.
    Identifier,
    /// `receiver.name` \[Receiver\].
    Member,
    /// `receiver[key]` \[Receiver, Key\].
    Index,
    /// \[Receiver, Argument\], or \[Callee, Argument\] when what is called has no name.
    Call,
    /// `new a.B()`, named by the component's path \[Argument\].
    New,
    /// \[Item: pairs\]
    Struct,
    /// \[Item\]
    Array,
    /// `a & b & c`, flattened \[Item\].
    Concat,
    /// Named by its operator, `?:` included \[Left, Right\].
    Binary,
    /// Named by its operator, `++` and `not` included \[Value\].
    Unary,
    /// \[Condition, Then, Else\]
    Ternary,
    /// Named by its operator \[Target, Value\]. `var x;` has no value.
    Assign,
    /// In broken code, the place of an expression that is not there.
    Missing,
    /// Broken or rare code, with whatever could be read inside it \[Item\].
    Unknown,
}

impl Kind {
    pub(crate) const COUNT: usize = Self::Unknown as usize + 1;
}

/// What a node is to its parent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Role {
    Item,
    Attribute,
    Parameter,
    Body,
    /// What a `for` loop runs once, before it begins.
    Init,
    Condition,
    /// What a `for` loop runs after each round.
    Step,
    Then,
    Else,
    Target,
    Key,
    Value,
    Receiver,
    Callee,
    Argument,
    Left,
    Right,
}
