package wheelslsp.agent;

import static org.objectweb.asm.Opcodes.*;

import java.util.function.IntUnaryOperator;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;

/**
 * Puts `Hooks.lines[position] = true` where the code of a line begins.
 *
 * The probe waits for the line's first instruction, as it must follow the frame of its label. It passes over a `new`, which
 * must stay at the label by which later frames know it.
 */
final class LineProbes extends MethodVisitor {
    private final IntUnaryOperator positionOfLine;
    private int waitingLine;

    LineProbes(MethodVisitor next, IntUnaryOperator positionOfLine) {
        super(ASM9, next);
        this.positionOfLine = positionOfLine;
    }

    @Override
    public void visitLineNumber(int line, Label start) {
        waitingLine = line;
        super.visitLineNumber(line, start);
    }

    @Override
    public void visitVarInsn(int opcode, int slot) {
        probe();
        super.visitVarInsn(opcode, slot);
    }

    @Override
    public void visitFieldInsn(int opcode, String owner, String name, String type) {
        probe();
        super.visitFieldInsn(opcode, owner, name, type);
    }

    @Override
    public void visitMethodInsn(int opcode, String owner, String name, String type, boolean isInterface) {
        probe();
        super.visitMethodInsn(opcode, owner, name, type, isInterface);
    }

    @Override
    public void visitLdcInsn(Object value) {
        probe();
        super.visitLdcInsn(value);
    }

    @Override
    public void visitInsn(int opcode) {
        probe();
        super.visitInsn(opcode);
    }

    @Override
    public void visitJumpInsn(int opcode, Label target) {
        probe();
        super.visitJumpInsn(opcode, target);
    }

    private void probe() {
        if (waitingLine > 0) {
            super.visitFieldInsn(GETSTATIC, "java/wheelslsp/Hooks", "lines", "[Z");
            super.visitLdcInsn(positionOfLine.applyAsInt(waitingLine));
            super.visitInsn(ICONST_1);
            super.visitInsn(BASTORE);
            waitingLine = 0;
        }
    }
}
