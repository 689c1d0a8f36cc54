#include "model/frontends/ptx/lower/lowering.h"

#include "model/frontends/ptx/flow/unroller.h"
#include "model/frontends/ptx/lower/accesses.h"
#include "model/frontends/ptx/lower/control.h"
#include "model/frontends/ptx/lower/names.h"
#include "model/frontends/ptx/semantics/copies.h"
#include "model/program/ir/limits.h"
#include "model/program/passes/finish.h"
#include "model/text/wording.h"
#include "model/text/words.h"

#include <fmt/format.h>

#include <memory>
#include <optional>
#include <utility>

namespace coalescope::ptx {

namespace {

class Lowering {
public:
    Lowering(const Module& module, const Function& entry, const KernelOptions& options,
             const std::map<std::string, std::string>& defaults, Kernel& kernel)
        : m_options(options)
        , m_kernel(kernel)
        , m_unrolled(unrollNarrowWalks(inlineCalls(module, entry)))
        , m_lines(module, entry, options.context.headers, *m_source)
        , m_arguments(module, entry, m_body, signatureOf(entry), options.values, defaults)
        , m_pointers(module, m_body, m_arguments.declaredPointers())
        , m_arrays(module, m_body, m_pointers, m_arguments, options, m_builder)
    {
    }

    Lowered run()
    {
        Control(m_body, m_flow, m_registers, m_lines,
                {[this](const Statement& statement) { lower(statement); }, [this] { m_values.forgetLocals(); }})
            .run();
        m_builder.close();
        m_builder.finish();

        using Merging = ir::FinishOptions::Merging;
        ir::FinishedProgram finished
            = finishProgram(*m_program, m_accesses.takeLog(), *m_kernel.gpu,
                            {.merging = m_options.merge ? Merging::Apply : Merging::Mark, .isCompiled = true});

        m_kernel.program = m_program;
        m_kernel.sites = std::move(finished.sites);
        m_kernel.sourceFile = m_lines.file();
        m_kernel.sharedBytes = m_arrays.bytesUsed(Space::Shared);
        for (int index = 0; index < m_arrays.size(); ++index) {
            ArrayInfo& array = m_kernel.arrays.emplace_back(m_arrays[index].info);
            array.steersAccesses = finished.steeringArrays.contains(index);
            array.pitchBytes = finished.pitches[index];
        }
        m_arguments.finish(m_kernel, finished.steeringParameters);
        if (const std::optional<Root>& pointer = m_pointers.guessed())
            addWarning(m_kernel.warnings,
                       {Diagnostic::Kind::Guessed,
                        fmt::format("an address is the sum of several arguments, and {} is taken to be the pointer",
                                    m_arguments.nameOf(*pointer))});
        for (const Statement& access : m_unrolled.stillWalking)
            addWarning(m_kernel.warnings,
                       {Diagnostic::Kind::Optimised,
                        "this loop walks through shared memory in small steps, so the assembler may unroll it and join "
                        "its accesses",
                        m_lines.placeOf(access)});
        noteArraysAndAtomics(m_kernel, m_options);
        addWarnings(m_kernel.warnings, finished.warnings);
        return {m_arrays.bytesUsed(Space::Local), m_arrays.bytesUsed(Space::Constant), m_uses.pressure(),
                m_registers.usesLanes()};
    }

private:
    std::vector<SourceParameter> signatureOf(const Function& entry) const
    {
        const std::string name = plainNameOf(demangled(entry.name));
        return signatureIn(m_lines.textFromKernel(name), name);
    }

    void lower(const Statement& statement)
    {
        if (m_builder.size() > 4 * ir::limits::steps)
            throw LimitError(fmt::format("the kernel is past the limit of {} steps", grouped(4 * ir::limits::steps)),
                             statement.place());
        const Operand guard = m_registers.guardOf(statement);
        if (statement.guard)
            m_accesses.noteUse(statement, guard);
        const std::optional<ParameterPlace> argument = loadedArgument(statement);
        const Effect effect = argument ? Effect::None : effectOf(statement);
        if (effect == Effect::None && !isCollective(statement)) {
            if (statement.name() == "nounroll")
                m_builder.emit({.op = Op::LongTrip});
            noteNullTest(statement);
            return m_registers.assign(
                statement, argument ? argumentsAt(statement, *argument) : computeResults(m_registers, statement),
                guard);
        }
        if (statement.guard)
            m_builder.open(Op::If, guard, m_lines.spanOf(statement));
        Results results = perform(statement, effect);
        if (results.size() != statement.results().size())
            results.assign(statement.results().size(), {m_registers.unknownResult(statement), Scalar::I64});
        m_registers.assign(statement, results, constant(1));
        if (statement.guard)
            m_builder.close();
    }

    Results argumentsAt(const Statement& statement, ParameterPlace place)
    {
        const DataType type = statement.types().back();
        const Scalar scalar = type.scalar.value_or(ir::unsignedOfBytes(type.bytes));
        Results results;
        for (; results.size() < statement.results().size(); place.offset = ir::addScaled(place.offset, type.bytes)) {
            if (const Arrays::Entry* array = type.bytes == 8 ? m_arrays.find(place) : nullptr) {
                results.push_back({array->address, Scalar::I64});
                continue;
            }
            // The assembler does not know the value, so merging must not either.
            const Operand bits = m_arguments.bitsAt(place, type, m_kernel);
            results.push_back({m_builder.atStart(Op::Given, wrap(scalar, bits.value), bits.taint), scalar});
        }
        return results;
    }

    void noteNullTest(const Statement& statement)
    {
        if (statement.name() != "setp" || !statement.has("eq ne") || statement.operand(2).text != "0"
            || !statement.has("s64 u64 b64"))
            return;
        if (const int array = m_arrays.arrayOf(statement.operand(1), Space::Global);
            array >= 0 && m_registers.read(statement.operand(1), Scalar::I64).reg == m_arrays[array].address.reg) {
            const std::string& name = m_arrays[array].info.name;
            addWarning(m_kernel.warnings,
                       {Diagnostic::Kind::Remark,
                        fmt::format("{} is taken to point to an array, and not to be null", name),
                        m_lines.placeOf(statement),
                        {name}});
        }
    }

    /// Returns no results where they are unknown.
    Results perform(const Statement& statement, Effect effect)
    {
        switch (effect) {
        case Effect::None: return computeResults(m_registers, statement);
        case Effect::Access:
        case Effect::MatrixAccess: return m_accesses.plain(statement);
        case Effect::FragmentAccess: m_accesses.fragment(statement); return {};
        case Effect::AsynchronousCopy: m_accesses.asynchronousCopy(statement); return {};
        case Effect::Unknown: notCounted(statement); return {};
        default: return lowerWithoutRequest(m_registers, statement, effect, m_lines.spanOf(statement));
        }
    }

    void notCounted(const Statement& statement)
    {
        const bool isCall = statement.name() == "call" && !statement.inputs().empty();
        const std::string name = isCall ? "the call of " + qualifiedNameOf(demangled(statement.inputs().front().text))
                                        : std::string(statement.opcode);
        const ir::Span span = m_lines.spanOf(statement);
        m_builder.doubt(
            constant(1), span,
            {Diagnostic::Kind::NotCounted, name + " is not modelled, so its memory accesses are not counted"});
        m_builder.emit({.op = Op::Fence});
        const Operand unknown = m_registers.unknownResult(statement);
        for (const Space space : {Space::Shared, Space::Local})
            m_values.overwrite({unknown, Scalar::U8, space, -1}, 1, unknown, span);
    }

    const KernelOptions& m_options;
    Kernel& m_kernel;
    std::shared_ptr<ir::Source> m_source = std::make_shared<ir::Source>();
    std::shared_ptr<Program> m_program = std::make_shared<Program>(Program{.source = m_source});
    Builder m_builder{*m_program};
    int m_outermost = m_builder.open(Op::Block); ///< variables live in it
    UnrolledBody m_unrolled;
    const Body& m_body = m_unrolled.body;
    FlowGraph m_flow{m_body};
    RegisterUses m_uses{m_body, m_flow};
    SourceLines m_lines;
    Arguments m_arguments;
    Pointers m_pointers;
    Arrays m_arrays;
    Registers m_registers{m_body, m_uses, m_arrays, m_lines, m_kernel, *m_program, m_builder};
    MemoryValues m_values{m_arrays, m_options, m_registers, *m_program};
    Accesses m_accesses{m_arrays, m_uses, m_registers, m_values, m_lines, m_kernel, m_options.merge};
};

} // namespace

Lowered lowerEntry(const Module& module, const Function& entry, const KernelOptions& options,
                   const std::map<std::string, std::string>& defaults, Kernel& kernel)
{
    return Lowering(module, entry, options, defaults, kernel).run();
}

} // namespace coalescope::ptx
