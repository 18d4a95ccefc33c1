package wheelslsp.agent;

import static org.objectweb.asm.Opcodes.*;

import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Type;

/** Turns each `Some.callee(argument)` into `Hooks.enter(index, argument, null)`. The argument may be left out. */
final class Redirect extends MethodVisitor {
    private final int index;
    private final String callee;

    Redirect(MethodVisitor next, int index, String callee) {
        super(ASM9, next);
        this.index = index;
        this.callee = callee;
    }

    @Override
    public void visitMethodInsn(int opcode, String owner, String name, String descriptor, boolean isInterface) {
        if (!callee.equals(owner + "." + name)) {
            super.visitMethodInsn(opcode, owner, name, descriptor, isInterface);
            return;
        }
        if (Type.getArgumentCount(descriptor) == 0) {
            visitInsn(ACONST_NULL);
        }
        visitIntInsn(SIPUSH, index);
        visitInsn(SWAP);
        visitInsn(ACONST_NULL);
        Prologue.callHooks(this);
        visitTypeInsn(CHECKCAST, Type.getReturnType(descriptor).getInternalName());
    }
}
