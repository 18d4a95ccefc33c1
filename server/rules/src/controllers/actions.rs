//! What tells an action from a helper.

/// Actions have no parameters and return nothing, so such a function is a helper or an override.
pub(super) fn takes_or_gives_values(function: syntax::Function) -> bool {
    use syntax::{Kind, Role};
    // `return redirectTo()` only ends the action.
    const RESPONSES: &[&str] =
        &["redirectTo", "renderNothing", "renderPage", "renderPartial", "renderText", "renderView", "renderWith"];
    let is_response = |value: syntax::Node| value.kind() == Kind::Call && syntax::is_one_of(value.name(), RESPONSES);
    let returns =
        |node: syntax::Node| node.kind() == Kind::Return && node.child(Role::Value).is_some_and(|it| !is_response(it));
    function.parameters().next().is_some()
        || function.own_descendants().any(|node| returns(node) || node.is_identifier("arguments"))
}
