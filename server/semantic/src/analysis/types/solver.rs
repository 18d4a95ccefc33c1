//! Works out the types of a site and of all that it rests on, also where values go round in loops and recursion.
//!
//! Each site starts with no type and gains those that its steps give, until nothing changes. That least fixpoint is
//! the same whichever site is asked about first.

use std::cell::{Cell, RefCell};

use super::Types;
use crate::{Analysis, analysis::flow::Site, hash::FastMap};

/// Deeper sites wait in the queue, so that a long chain needs no deep stack.
const MOST_NESTING: usize = 24;

#[derive(Default)]
pub(crate) struct Solver {
    slots: RefCell<FastMap<Site, Slot>>,
    /// The sites to work out, for the first time or again.
    queue: RefCell<Vec<Site>>,
    /// Those that the present question has left open.
    unsettled: RefCell<Vec<Site>>,
    running: Cell<Option<Run>>,
}

#[derive(Default)]
struct Slot {
    types: Types,
    is_final: bool,
    /// A site that waited twice would be noted twice as a reader, and so on with each round of a circle.
    is_queued: bool,
    /// The sites that have read it before it was final.
    readers: Vec<Site>,
}

/// One working out of one site.
#[derive(Clone, Copy)]
struct Run {
    site: Site,
    nesting: usize,
    read_unsettled: bool,
    read_anything: bool,
}

impl Solver {
    fn enqueue(&self, slots: &mut FastMap<Site, Slot>, site: Site) {
        if !std::mem::replace(&mut slots.entry(site).or_default().is_queued, true) {
            self.queue.borrow_mut().push(site);
        }
    }
}

impl Analysis<'_> {
    pub(crate) fn types_at(&self, site: Site) -> Types {
        let solver = &self.search.solver;
        let running = solver.running.get();
        if !solver.slots.borrow().contains_key(&site) {
            solver.slots.borrow_mut().insert(site, Slot::default());
            match running {
                None => self.solve(site),
                Some(run) if run.nesting < MOST_NESTING => self.work_out(site, run.nesting + 1),
                Some(_) => solver.enqueue(&mut solver.slots.borrow_mut(), site),
            }
        }
        let mut slots = solver.slots.borrow_mut();
        let slot = slots.entry(site).or_default();
        if let Some(mut run) = running {
            run.read_anything |= slot.types.is_anything;
            run.read_unsettled |= !slot.is_final;
            solver.running.set(Some(run));
            if !slot.is_final && slot.readers.last() != Some(&run.site) {
                slot.readers.push(run.site);
            }
        }
        slot.types.clone()
    }

    fn solve(&self, site: Site) {
        let solver = &self.search.solver;
        let mut next = Some(site);
        while let Some(site) = next {
            solver.slots.borrow_mut().entry(site).or_default().is_queued = false;
            self.work_out(site, 0);
            next = solver.queue.borrow_mut().pop();
        }
        let mut slots = solver.slots.borrow_mut();
        for site in solver.unsettled.borrow_mut().drain(..) {
            slots.entry(site).and_modify(|slot| (slot.is_final, slot.readers) = (true, Vec::new()));
        }
    }

    fn work_out(&self, site: Site, nesting: usize) {
        let solver = &self.search.solver;
        let outer = solver.running.replace(Some(Run { site, nesting, read_unsettled: false, read_anything: false }));
        let found = self.infer(site);
        let Some(run) = solver.running.replace(outer) else { return };
        let mut slots = solver.slots.borrow_mut();
        let slot = slots.entry(site).or_default();
        let before = slot.types.clone();
        slot.types.join(if run.read_anything { Types::ANYTHING } else { found });
        slot.is_final = !run.read_unsettled;
        if !slot.is_final {
            solver.unsettled.borrow_mut().push(site);
        }
        if slot.types != before {
            for reader in std::mem::take(&mut slot.readers) {
                solver.enqueue(&mut slots, reader);
            }
        }
    }
}
