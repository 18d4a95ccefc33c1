//! Which names a route table may lack, where the source does not settle all of it.

use super::mapper::Mapper;
use crate::{
    Cause, Gap,
    eval::{GAP, Invocation, Value},
};

impl Mapper<'_> {
    /// A call that may add any routes.
    pub fn note_unknown_call(&mut self, call: &Invocation) {
        self.routes.complete = false;
        let cause = Cause::UnknownCall(self.snapshot.written_name(call));
        self.routes.gaps.push(Gap { cause, place: call.place.clone() });
    }

    /// Looks at a call of the mapper whose arguments are bound.
    pub fn note_computed_name(&mut self, call: &Invocation) {
        let is_single = matches!(call.name.as_str(), "get" | "post" | "put" | "patch" | "delete" | "$match" | "root");
        // A route whose pattern is computed is left out of the table.
        let naming =
            if is_single { "name,pattern,on" } else { "name,nested,controller,singular,plural,only,except,number" };
        if call.knows(naming) {
            return;
        }
        // The names of a block or a resource are inflected, so their known parts may not survive.
        let parts = match call.get("name").map(|name| &name.value) {
            Some(Value::Text(name) | Value::Partial(name)) if is_single => {
                name.split(GAP).map(str::to_lowercase).collect()
            }
            None if is_single && !call.hidden && call.name != "root" && self.top().name.is_none() => return,
            _ => Vec::new(),
        };
        self.routes.gaps.push(Gap { cause: Cause::ComputedRouteName(parts), place: call.place.clone() });
    }
}
