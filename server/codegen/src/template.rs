//! Renders the templates that are built into the binary.

use minijinja::{Environment, UndefinedBehavior, Value, syntax::SyntaxConfig};

/// The filter `cfml` writes a value as a string literal.
pub fn render(template: &str, values: Value) -> String {
    let mut environment = Environment::new();
    let syntax = SyntaxConfig::builder().trim_blocks(true).lstrip_blocks(true).keep_trailing_newline(true).build();
    environment.set_syntax(syntax.expect("the default delimiters are valid"));
    environment.set_undefined_behavior(UndefinedBehavior::Strict);
    environment.add_filter("cfml", |value: &str| cfml_string(value));
    environment.render_str(template, values).expect("a built-in template renders")
}

/// A CFML literal that evaluates to exactly `text`.
pub fn cfml_string(text: &str) -> String {
    format!("\"{}\"", text.replace('"', "\"\"").replace('#', "##"))
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn text_stays_text(text in r##"["'#\\<>/{}();a-c é]{0,16}"##) {
            let file = syntax::parse(&format!("component {{ f({}); }}", cfml_string(&text)), syntax::Dialect::Component);
            let argument = file.calls().next().and_then(|call| call.positional(0)?.constant());
            prop_assert_eq!(argument.as_deref(), Some(&*text));
        }
    }
}
