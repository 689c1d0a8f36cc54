#include "model/frontends/ptx/semantics/copies.h"

#include "model/frontends/ptx/semantics/lanegroups.h"
#include "model/text/words.h"

#include <fmt/format.h>

namespace coalescope::ptx {

namespace {

void lowerBulkCopy(Thread& thread, const Statement& statement, ir::Span span)
{
    // The destination's space comes first.
    const bool writesShared = statement.opcode.find(".shared") < statement.opcode.find(".global");
    std::string way = writesShared ? "from global to shared memory" : "from shared to global memory";
    if (!statement.has("global"))
        way = "to the shared memory of another block";
    if (statement.has("tensor"))
        thread.builder().bulkCopy("a box of a tensor " + way, std::nullopt, span);
    else
        thread.builder().bulkCopy("a copy " + way, thread.read(statement.operand(2), Scalar::U32), span);
    // An unknown address makes all of shared memory unknown.
    if (writesShared)
        thread.builder().emit({.op = Op::SharedForget, .target = -1, .number = 1, .span = span},
                              thread.unknownResult(statement));
}

} // namespace

CopyOperands copyOperandsOf(Thread& thread, const Statement& statement, const Architecture& gpu)
{
    if (gpu.cudaArch < firstWithAsynchronousCopies)
        statement.fail(gpu.id + " has no cp.async instruction");
    const Operand size = thread.read(statement.operand(2), Scalar::I32);
    if (!size.isConstant())
        statement.fail("the size of a cp.async must be a constant");
    if (size.value != 16 && (statement.has("cg") || (size.value != 4 && size.value != 8)))
        statement.fail(fmt::format("cp.async.ca copies 4, 8 or 16 bytes and cp.async.cg 16, not {}", size.value));
    CopyOperands copy{pointerTo(thread, statement.operand(1), Space::Global),
                      pointerTo(thread, statement.operand(0), Space::Shared), static_cast<int>(size.value),
                      statement.has("cg")};
    copy.isGuarded = thread.builder().isUnderCondition();
    if (statement.operands.size() <= (holdsText(statement.opcode, "cache_hint") ? 4U : 3U))
        return copy;
    // The fourth operand is the size of the source, or a predicate that says to ignore it.
    const bool isPredicate = thread.isPredicate(statement.operand(3));
    const Operand fourth = thread.read(statement.operand(3), Scalar::I32);
    copy.reads = thread.builder().compute(isPredicate ? Op::Equal : Op::NotEqual, Scalar::I32, fourth, constant(0));
    if (!isPredicate)
        copy.sourceBytes = fourth;
    return copy;
}

void watchAsynchronousCopy(Builder& builder, const CopyOperands& copy, Operand lane, ir::Span span)
{
    constexpr int lineBits = 7;
    constexpr int lineBytes = 1 << lineBits;
    const Operand line = builder.compute(Op::Shr, Scalar::I64, copy.from, constant(lineBits));
    builder.doubt(differsInGroup(builder, line, lane, lineBytes / copy.bytes), span,
                  {Diagnostic::Kind::CompilerMayDiffer,
                   "lanes that are served together copy from several cache lines here, so the wavefronts of this "
                   "asynchronous copy are a lower bound",
                   {},
                   {asynchronousCopySubject}});
    if (copy.isGuarded && copy.bytes == 16)
        builder.doubt(constant(1), span,
                      {Diagnostic::Kind::CompilerMayDiffer,
                       "a 16-byte asynchronous copy under a condition can take wavefronts for the lanes that skip it, "
                       "so its wavefronts are a lower bound",
                       {},
                       {asynchronousCopySubject}});
    if (!copy.skipsL1)
        return;
    const Operand shift = builder.compute(
        Op::And, Scalar::I64, builder.compute(Op::Sub, Scalar::I64, copy.from, copy.to), constant(lineBytes - 1));
    builder.doubt(builder.compute(Op::NotEqual, Scalar::I64, shift, constant(0)), span,
                  {Diagnostic::Kind::CompilerMayDiffer,
                   "this asynchronous copy skips L1 and moves data to another place within 128 bytes, so its "
                   "wavefronts are a lower bound",
                   {},
                   {asynchronousCopySubject}});
}

Results lowerWithoutRequest(Thread& thread, const Statement& statement, Effect effect, ir::Span span)
{
    Builder& builder = thread.builder();
    if (effect == Effect::BulkCopy)
        lowerBulkCopy(thread, statement, span);
    if (effect == Effect::MemoryBarrier && statement.has("expect_tx"))
        builder.bulkCopy("a barrier waits for what such copies bring",
                         thread.read(statement.operand(statement.has("arrive") ? 2 : 1), Scalar::U32), span);
    if (effect == Effect::DescriptorRead)
        builder.doubt(constant(1), span,
                      {Diagnostic::Kind::Remark,
                       "the tensor cores read shared memory themselves here. No lane makes a request for that, so it "
                       "is not in the counts"});
    builder.emit({.op = effect == Effect::Barrier ? Op::Barrier : Op::Fence, .span = span});
    // A wait for a barrier ends, sooner or later.
    return effect == Effect::MemoryBarrier && statement.has("try_wait test_wait") ? Results{{constant(1), Scalar::Bool}}
                                                                                  : Results();
}

} // namespace coalescope::ptx
