use lucee::Entry;

use super::{BuiltIns, label, markdown, parameters};
use crate::{
    Cursor,
    signature::{Parameter, Signature},
};

impl BuiltIns<'_> {
    /// The parameter that is being filled, and the call or the tag that the cursor is in.
    pub fn signature(self, cursor: Cursor) -> Option<(Option<usize>, Signature)> {
        if let Some(call) = cursor.call() {
            let entry = self.entry(call.node())?;
            let signature = of(entry);
            // A tag takes nothing by position.
            let is_usable = matches!(entry, Entry::Function(_)) || call.arguments().all(|own| !own.is_positional());
            let active = signature.active(cursor).filter(|_| is_usable);
            return Some((active, signature));
        }
        let tag = cursor.tag()?;
        let signature = of(self.entry(tag)?);
        let attribute = cursor.around().find(|node| node.parent() == Some(tag));
        let active = attribute.and_then(|attribute| signature.position(attribute.name()));
        Some((active, signature))
    }
}

pub fn of(entry: Entry) -> Signature {
    let (is_function, returns) = match entry {
        Entry::Function(function) => (true, function.return_type.clone()),
        Entry::Tag(_) => (false, String::new()),
    };
    // Leaving out one of a function's arguments would shift the others.
    let shown = parameters(entry).into_iter().filter(|(_, own)| is_function || own.is_current());
    let parameters = shown.map(|(name, own)| Parameter {
        name: name.into(),
        aliases: own.aliases().map(String::from).collect(),
        // A tag may have fifty attributes.
        label: if is_function { label(name, own) } else { name.into() },
        documentation: markdown(own.description.as_deref()),
    });
    let documentation = markdown(entry.description());
    Signature { name: entry.title(), parameters: parameters.collect(), returns, documentation }
}
