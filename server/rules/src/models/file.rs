//! The model whose file is being checked.

use crate::check::Check;

/// The model of this file. A parent of others has none, since they have other tables and more methods.
pub(super) fn own(check: &Check) -> Option<std::sync::Arc<wheels::Model>> {
    check.own_model().filter(|owner| owner.certain).map(|owner| check.snapshot.model(&owner.name))
}
