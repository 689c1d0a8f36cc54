#include "model/frontends/cuda/library/inlineptx.h"

#include "model/frontends/cuda/lower/lowering.h"
#include "model/frontends/ptx/semantics/copies.h"
#include "model/frontends/ptx/syntax/parser.h"
#include "model/text/wording.h"
#include "model/text/words.h"

#include <fmt/format.h>

#include <optional>
#include <string>
#include <vector>

namespace coalescope::cuda {

namespace {

/// As the compiler hands it on: `%%` is a plain sign, and `%=` a number of this statement's own.
std::string assemblerText(std::string code)
{
    for (std::size_t at = 0; (at = code.find('%', at)) != std::string::npos; ++at) {
        if (code.compare(at, 2, "%%") == 0 || code.compare(at, 2, "%=") == 0)
            code.replace(at, 2, code[at + 1] == '%' ? "%" : "0");
    }
    return code;
}

class InlinePtx final : public ptx::Thread {
public:
    InlinePtx(Lowering& lowering, Coordinates& coordinates, AsmNode node)
        : m_lowering(lowering)
        , m_coordinates(coordinates)
        , m_builder(lowering.builder)
        , m_gpu(lowering.compilation.gpu)
        , m_node(node)
        , m_unknown(lowering.unknowns.because(node, "a result of {}", "inline PTX"))
    {
    }

    Builder& builder() override { return m_builder; }
    Operand lane() override { return m_coordinates.lane(); }
    Operand unknownResult(const ptx::Statement&) override { return m_unknown; }

    void run()
    {
        const Values outputs = bindOperands();
        const std::string code = assemblerText(std::string(m_node.code()));
        std::vector<std::string> names;
        while (names.size() < outputs.size())
            names.push_back(fmt::format("%{}", names.size()));
        ptx::Body body;
        if (!attempt([&] { body = ptx::parseInline(code, names); }))
            passOver(code);
        for (std::size_t reg = m_registers.size(); reg < body.registers.size(); ++reg)
            m_registers.push_back({m_unknown, body.registers[reg]});
        try {
            for (const ptx::Statement& statement : body.statements)
                lower(statement);
        } catch (const LimitError&) {
            throw;
        } catch (const InputError& error) {
            m_lowering.reporter.fail(m_node, error.cause());
        }
        storeOutputs(outputs);
    }

private:
    /// Returns the place of each operand that is an output. The others have no type.
    Values bindOperands()
    {
        Values outputs;
        for (const AsmOperandNode operand : m_node.operands()) {
            const Value value = m_lowering.expressions.lower(operand.expression());
            const bool isOnlyWritten = operand.constraint().starts_with('=');
            const bool isOutput = isOnlyWritten || operand.constraint().starts_with('+');
            if (isOutput && !value.isLvalue)
                m_lowering.reporter.fail(operand, "an output of asm must be a variable");
            const Value input = isOnlyWritten ? Value{} : m_lowering.places.load(value);
            m_registers.push_back({input.type && input.type->isScalar() ? input.operand : m_unknown});
            outputs.push_back(isOutput ? value : Value{});
        }
        return outputs;
    }

    void storeOutputs(const Values& outputs)
    {
        for (std::size_t i = 0; i < outputs.size(); ++i) {
            const Type* type = outputs[i].type;
            if (!type)
                continue;
            const Value value = type->isScalar()
                ? Value{type, m_builder.compute(Op::Reinterpret, type->scalar, m_registers[i].value)}
                : m_lowering.places.unknownValue(type, m_node, m_unknown);
            m_lowering.places.store(outputs[i], value);
        }
    }

    Held lookUp(const ptx::Term& term) override
    {
        if (term.is(ptx::Term::Kind::Register))
            return m_registers[static_cast<std::size_t>(term.index())];
        return {term.text == "%laneid" ? lane() : m_unknown};
    }

    /// For text that is no PTX, such as AMD's assembly.
    void passOver(std::string_view code)
    {
        for (Held& reg : m_registers)
            reg.value = m_unknown;
        if (holdsAny(code, {"[", "ds_", "_load", "_store", "bra", "call"}))
            warnOfUnknown(trimmed(code).substr(0, trimmed(code).find_first_of(" \t\n")));
    }

    void warnOfUnknown(std::string_view opcode)
    {
        m_lowering.reporter.warn(Diagnostic::Kind::NotCounted, m_node,
                                 fmt::format("{} is not modelled, so its memory accesses are not counted", opcode),
                                 opcode);
    }

    void lower(const ptx::Statement& statement)
    {
        m_lowering.budget.spend(m_node, 16);
        const Operand guard = guardOf(statement);
        m_builder.open(Op::If, guard, m_node.span());
        ptx::Results results = execute(statement);
        m_builder.close();
        m_builder.emit({.op = Op::Fence, .number = m_lowering.dataflow.isKept()});
        results.resize(statement.results().size(), {m_unknown, Scalar::I64});
        for (auto result = results.begin(); const ptx::Term& target : statement.results()) {
            const ptx::Result& given = *result++;
            if (!target.is(ptx::Term::Kind::Register))
                continue;
            Held& held = m_registers[static_cast<std::size_t>(target.index())];
            held.value
                = m_builder.select(guard, ptx::retyped(m_builder, given.value, given.type, held.type), held.value);
        }
    }

    /// Returns the values of its results, if they are followed.
    ptx::Results execute(const ptx::Statement& statement)
    {
        using ptx::Effect;
        const Effect effect = effectOf(statement);
        const bool isKept = m_lowering.dataflow.isKept();
        if (statement.opcode.starts_with("cp.async") && m_gpu.cudaArch < ptx::firstWithAsynchronousCopies)
            statement.fail(m_gpu.id + " has no cp.async instruction");
        if (statement.name() == "mma" && isKept)
            return multipliedMatrices(statement);
        if (effect == Effect::None)
            return computeResults(*this, statement);
        if ((effect == Effect::Access && !statement.has("local const")) || effect == Effect::MatrixAccess)
            return accessPlainly(statement);
        if (effect == Effect::AsynchronousCopy)
            copyAsynchronously(statement);
        else if (effect == Effect::Access || effect == Effect::FragmentAccess || effect == Effect::Unknown
                 || (isKept && (effect == Effect::BulkCopy || effect == Effect::DescriptorRead)))
            warnOfUnknown(statement.opcode);
        else if (!isKept || effect != Effect::MemoryBarrier)
            return lowerWithoutRequest(*this, statement, effect, m_node.span());
        return {};
    }

    Operand inLane(Operand value, Operand lane)
    {
        return m_builder.emit({.op = Op::Shuffle}, value, lane, m_unknown, true);
    }

    Operand byLane(Op op, std::int64_t number)
    {
        return m_builder.compute(op, Scalar::I32, m_coordinates.lane(), constant(number));
    }

    /// For a proof: each result depends on every operand in every lane.
    ptx::Results multipliedMatrices(const ptx::Statement& statement)
    {
        Dataflow& dataflow = m_lowering.dataflow;
        Operand all;
        for (const ptx::Term& operand : statement.inputs()) {
            for (const ptx::Term& member : operand.members())
                all = dataflow.apply(statement.opcode, Scalar::U64, all,
                                     read(member, statement.has("f64") ? Scalar::U64 : Scalar::U32));
        }
        for (int distance = 1; distance < m_gpu.warpSize; distance *= 2)
            all = dataflow.apply(statement.opcode, Scalar::U64, all, inLane(all, byLane(Op::Xor, distance)));
        all = dataflow.apply(statement.opcode, Scalar::U64, all, m_coordinates.lane());
        ptx::Results results;
        while (results.size() < statement.results().size())
            results.push_back(
                {dataflow.apply(statement.opcode, Scalar::U64, all, constant(std::ssize(results))), Scalar::U64});
        return results;
    }

    /// For a proof. A lane gets two halves of each matrix: from row `lane / 4`, or transposed from that column.
    ptx::Results moveMatrices(const ptx::Statement& statement, const Value& rows)
    {
        ptx::Results loaded;
        for (int matrix = 0; matrix < statement.count('x') && m_lowering.dataflow.isKept(); ++matrix) {
            Operand both;
            for (const int half : {0, 1}) {
                Operand row = byLane(Op::Div, 4);
                Operand column = m_builder.index(constant(half), byLane(Op::Rem, 4), 2);
                if (statement.has("trans"))
                    std::swap(row, column);
                const Operand address = m_builder.index(
                    inLane(rows.operand, m_builder.index(constant(std::int64_t{8} * matrix), row, 1)), column, 2);
                const Operand shift = constant(std::int64_t{16} * half);
                if (statement.name() == "stmatrix")
                    m_lowering.dataflow.write(
                        address, Scalar::U16,
                        m_builder.compute(Op::Shr, Scalar::U32, storedBy(statement, matrix, Scalar::U32), shift),
                        m_node.span());
                else
                    both = m_builder.compute(
                        Op::Or, Scalar::U32, both,
                        m_builder.compute(Op::Shl, Scalar::U32,
                                          *m_lowering.dataflow.read(address, Scalar::U16, {}, m_node.span()), shift));
            }
            loaded.push_back({both, Scalar::U32});
        }
        return loaded;
    }

    /// One of the registers after the address of a store.
    Operand storedBy(const ptx::Statement& statement, int index, Scalar type)
    {
        const std::span<const ptx::Term> stored = statement.operand(1).members();
        return index < std::ssize(stored) ? read(stored[static_cast<std::size_t>(index)], type) : m_unknown;
    }

    /// Makes the request for an operand such as `[%1 + 16]`, and returns its place.
    Value request(const ptx::Statement& statement, const ptx::Term& address, Movement movement)
    {
        // In a macro, the macro's use is the better label.
        if (!m_node.has(FromMacro))
            movement.label
                = fmt::format("{} [{}]", statement.name() == "cp" ? "cp.async" : statement.name(), labelOf(address));
        movement.ordinal = m_requests++;
        const Value place = Places::lvalue(m_lowering.compilation.types.of(Scalar::U8),
                                           pointerTo(*this, address, movement.space), m_node);
        m_lowering.accesses.request(place, movement);
        return place;
    }

    /// The expression behind the first register of an address.
    std::string labelOf(const ptx::Term& term) const
    {
        if (!term.parts.empty())
            return labelOf(term.parts.front());
        const auto operand = term.is(ptx::Term::Kind::Register)
            ? m_node.operands().find(static_cast<std::size_t>(term.index()))
            : std::nullopt;
        return operand ? m_lowering.reporter.label(operand->expression()) : std::string(term.text);
    }

    ptx::Results accessPlainly(const ptx::Statement& statement)
    {
        const ptx::PlainAccess access = plainAccessOf(statement);
        if (access.matrices)
            return moveMatrices(
                statement, request(statement, *access.address, {access.operation, 16, access.matrices, Space::Shared}));
        // Up to 16 bytes, a GPU that lacks the width splits the instruction.
        if (access.bytes() > 16
            && !m_gpu.supports({access.space.value_or(Space::Global), access.operation, access.bytes()}))
            statement.fail(fmt::format("{} has no {}-byte {} instruction", m_gpu.id, access.bytes(), statement.name()));
        const Value place = request(statement, *access.address, {access.operation, access.bytes(), 0, access.space});
        const Scalar type = ir::unsignedOfBytes(access.type.bytes);
        const bool isFollowed = access.type.bytes <= 8;
        ptx::Results loaded;
        for (int i = 0; i * bytesOf(type) < access.bytes(); ++i) {
            const Leaf leaf{std::int64_t{i} * bytesOf(type), type};
            if (access.operation == Operation::Load && isFollowed)
                loaded.push_back({ptx::retyped(m_builder, m_lowering.places.fetch(place, leaf), type, access.scalar()),
                                  access.scalar()});
            else if (access.operation != Operation::Load && m_lowering.dataflow.isKept())
                m_lowering.places.put(place, leaf,
                                      access.operation == Operation::Store && isFollowed ? storedBy(statement, i, type)
                                                                                         : m_unknown);
        }
        return loaded;
    }

    void copyAsynchronously(const ptx::Statement& statement)
    {
        const ptx::CopyOperands copy = copyOperandsOf(*this, statement, m_gpu);
        const bool isKept = m_lowering.dataflow.isKept();
        m_lowering.parameterValues.affect(read(statement.operand(2), Scalar::I32).taint);
        m_builder.open(Op::If, copy.reads, m_node.span());
        const Value from = request(statement, statement.operand(1), {Operation::Load, copy.bytes, 0, Space::Global});
        std::vector<Operand> words;
        for (int offset = 0; isKept && offset < copy.bytes; offset += 4)
            words.push_back(m_lowering.places.fetch(from, {offset, Scalar::U32}));
        if (!isKept)
            watchAsynchronousCopy(m_builder, copy, lane(), m_node.span());
        m_builder.close();
        const Value to = request(statement, statement.operand(0), {Operation::Store, copy.bytes, 0, Space::Shared});
        for (std::int64_t offset = 0; const Operand& word : words) {
            const Operand isRead = copy.sourceBytes
                ? m_builder.compute(Op::Less, Scalar::I32, constant(offset), *copy.sourceBytes)
                : copy.reads;
            m_lowering.places.put(to, {offset, Scalar::U32}, m_builder.select(isRead, word, {}));
            offset += 4;
        }
    }

    Lowering& m_lowering;
    Coordinates& m_coordinates;
    Builder& m_builder;
    const Architecture& m_gpu;
    AsmNode m_node;
    Operand m_unknown;
    std::vector<Held> m_registers;
    int m_requests = 0;
};

} // namespace

void lowerInlinePtx(Lowering& lowering, Coordinates& coordinates, AsmNode statement)
{
    InlinePtx(lowering, coordinates, statement).run();
}

} // namespace coalescope::cuda
