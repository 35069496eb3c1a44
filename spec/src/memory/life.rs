//! How objects come and go: `alloca`, lifetime markers and `free`.

use super::object::{Free, Local, Storage};
use super::outside::align_down;
use super::{OBJECT_BITS, Pointer, is_local, known_number};
use crate::fault::{Result, Undefined};
use crate::instruction::integer::loses_bits;
use crate::run::Run;
use crate::value::Lane;
use crate::world::Input;
use irlaw_ir::{Operand, Type};
use irlaw_smt::{Bits, Bool};

impl<B: Bits> Run<'_, B> {
    /// Makes an object where `succeeds` holds. Its bytes are undef, and its address is any that is
    /// aligned and free.
    pub fn allocate(
        &mut self,
        storage: Storage,
        size: &B,
        align: u64,
        succeeds: &Bool<B>,
    ) -> Result<Pointer<B>> {
        let Some(number) = self.numbering.next(self.here) else {
            return self.unsupported("so many allocations");
        };
        let (width, exists) = (size.width(), self.state.path.and(succeeds));
        let base = align_down(&self.world.input(Input::Placement(number), &[], width), align);
        let (size, in_lifetime) =
            (size.extract(0, width - 1).zext(width), !self.numbering.starts_dead(self.here));
        let (index, memory) = (self.out.memory.locals.len(), &mut self.out.memory);
        memory.local_index.insert(number, index);
        let local = Local {
            number,
            storage,
            base: base.clone(),
            size,
            align,
            exists: exists.clone(),
            in_lifetime: Bool::constant(in_lifetime),
            neighbours: Vec::new(),
        };
        memory.locals.push(local);
        memory.bounds.get_mut().clear();
        if in_lifetime {
            memory.note_neighbours(index, &exists);
        }
        Ok(Pointer::to(B::int(OBJECT_BITS, number.into()), base))
    }

    /// `alloca`. The count is unsigned, and must be defined.
    pub fn alloca(
        &mut self,
        allocated: &Type,
        count: Option<&Operand>,
        align: Option<u64>,
        ty: &Type,
    ) -> Result<Lane<B>> {
        let shapes = self.setup.shapes;
        let (width, each) =
            (self.known(shapes.piece(ty))?.width, self.known(shapes.alloc_size(allocated))?);
        let count = count.map_or(Ok(B::int(1, 1)), |count| {
            self.defined_scalar(count, "the number of elements").map(|lane| lane.bits)
        })?;
        let wide = count.width() + 64;
        let size = count.zext(wide).mul(&B::int(wide, each));
        self.undefined_if(loses_bits(&size, false, width - 1), Undefined::ObjectTooLarge);
        let align = align.unwrap_or_else(|| shapes.layout.preferred_align(allocated));
        Ok(self.allocate(Storage::Stack, &size.zext(width), align, &Bool::yes())?.lane())
    }

    /// `llvm.lifetime.start` and `end` on an `alloca`. A life begins with undef bytes. On poison they
    /// do nothing.
    pub fn mark_lifetime(&mut self, lane: &Lane<B>, starts: bool) -> Result<()> {
        if lane.poison.is_surely(true) {
            return Ok(());
        }
        let (pointer, memory, path) = (Pointer::of(lane), &mut self.out.memory, &self.state.path);
        let index = known_number(&pointer.object)
            .and_then(|number| memory.local_index.get(&number).copied());
        let is_start = |local: &Local<B>| {
            local.storage == Storage::Stack
                && local.base == pointer.address
                && lane.poison.is_surely(false)
        };
        let Some(index) = index.filter(|index| is_start(&memory.locals[*index])) else {
            return self.unsupported("a lifetime marker on anything but an alloca");
        };
        let local = &mut memory.locals[index];
        local.in_lifetime = path.choose(&Bool::constant(starts), &local.in_lifetime);
        if starts {
            memory.note_neighbours(index, path);
            self.state.memory = memory.reset(self.state.memory, &pointer.object);
        }
        Ok(())
    }

    /// `free` ends the life of a heap object, given its start. On null it does nothing.
    pub fn free(&mut self, pointer: &Pointer<B>, when: &Bool<B>) {
        let (pointer, when) =
            (self.out.memory.resolve(pointer), when.and(&pointer.address.is_nonzero()));
        let memory = &self.out.memory;
        let (base, size) = memory.bounds(&pointer.object);
        let valid = Bool::all([
            memory.is_on_heap(&pointer.object),
            base.equals(&pointer.address),
            memory.is_gone(&pointer).not(),
        ]);
        let forbidden =
            memory.has_rule(&pointer.tag, |rules| rules.nofree).or(&is_local(&pointer.object)
                .not()
                .and(&Bool::constant(self.promises.never_frees)));
        self.only_if(&when, |run| {
            run.undefined_if(valid.not(), Undefined::BadFree);
            run.undefined_if(forbidden, Undefined::Broken("nofree"));
            run.check_permission(&pointer, true);
            run.log_access(&pointer, &size, true, &Default::default());
        });
        self.out.memory.frees.push(Free::Object(self.state.path.and(&when), pointer.object));
    }
}
