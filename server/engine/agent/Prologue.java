package wheelslsp.agent;

import static org.objectweb.asm.Opcodes.*;

import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Type;

/** `result = Hooks.enter(index, this, arguments); if (result != PROCEED) return result;` */
final class Prologue extends MethodVisitor {
    private static final String HOOKS = "java/wheelslsp/Hooks";
    private static final String OBJECT = "java/lang/Object";

    private final int index;
    private final boolean isStatic;
    private final Type type;
    private final boolean hasFrames;

    Prologue(MethodVisitor next, int index, int access, String descriptor, boolean hasFrames) {
        super(ASM9, next);
        this.index = index;
        this.isStatic = (access & ACC_STATIC) != 0;
        this.type = Type.getMethodType(descriptor);
        this.hasFrames = hasFrames;
    }

    @Override
    public void visitCode() {
        super.visitCode();
        visitIntInsn(SIPUSH, index);
        if (isStatic) {
            visitInsn(ACONST_NULL);
        } else {
            visitVarInsn(ALOAD, 0);
        }
        pushArguments();
        callHooks(this);
        Label proceed = new Label();
        visitInsn(DUP);
        visitFieldInsn(GETSTATIC, HOOKS, "PROCEED", "Ljava/lang/Object;");
        visitJumpInsn(IF_ACMPEQ, proceed);
        returnResult();
        visitLabel(proceed);
        if (hasFrames) {
            visitFrame(F_SAME1, 0, null, 1, new Object[] {OBJECT});
        }
        visitInsn(POP);
    }

    /** With the index, `self` and the arguments on the stack. */
    static void callHooks(MethodVisitor method) {
        method.visitMethodInsn(INVOKESTATIC, HOOKS, "enter", "(ILjava/lang/Object;[Ljava/lang/Object;)Ljava/lang/Object;", false);
    }

    /** No interceptor needs a primitive argument, so those stay null. */
    private void pushArguments() {
        Type[] arguments = type.getArgumentTypes();
        visitIntInsn(SIPUSH, arguments.length);
        visitTypeInsn(ANEWARRAY, OBJECT);
        int slot = isStatic ? 0 : 1;
        for (int position = 0; position < arguments.length; position++) {
            if (arguments[position].getSort() >= Type.ARRAY) {
                visitInsn(DUP);
                visitIntInsn(SIPUSH, position);
                visitVarInsn(ALOAD, slot);
                visitInsn(AASTORE);
            }
            slot += arguments[position].getSize();
        }
    }

    private void returnResult() {
        Type result = type.getReturnType();
        switch (result.getSort()) {
            case Type.VOID -> visitInsn(POP);
            case Type.BOOLEAN -> unbox("java/lang/Boolean", result);
            case Type.INT -> unbox("java/lang/Integer", result);
            case Type.LONG -> unbox("java/lang/Long", result);
            case Type.OBJECT -> visitTypeInsn(CHECKCAST, result.getInternalName());
            default -> throw new IllegalArgumentException("An intercepted method cannot return " + result);
        }
        visitInsn(result.getOpcode(IRETURN));
    }

    private void unbox(String box, Type primitive) {
        visitTypeInsn(CHECKCAST, box);
        visitMethodInsn(INVOKEVIRTUAL, box, primitive.getClassName() + "Value", Type.getMethodDescriptor(primitive), false);
    }
}
