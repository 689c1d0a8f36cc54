#include "model/frontends/cuda/library/inlineptx.h"

#include "model/frontends/ptx/instruction.h"
#include "model/text/wording.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace coalescope::cuda {

namespace {

constexpr int firstWithAsynchronousCopies = 800;

constexpr std::array<std::pair<std::string_view, Op>, 7> ptxArithmetic{{{"add", Op::Add},
                                                                        {"sub", Op::Sub},
                                                                        {"and", Op::And},
                                                                        {"or", Op::Or},
                                                                        {"xor", Op::Xor},
                                                                        {"shl", Op::Shl},
                                                                        {"shr", Op::Shr}}};

/// For an instruction without an address in brackets, as AMD's assembly and the tensor cores have them.
bool mayAccessMemory(std::string_view name)
{
    return isOneOf(name, "bra call wgmma tcgen05") || name.starts_with("ds_") || holdsAny(name, {"_load", "_store"});
}

class InlinePtx {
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

    void run()
    {
        const Values outputs = bindOperands();
        const std::string code = ptx::withoutComments(m_node.code());
        for (const ptx::Statement& statement : ptx::statementsOf(code))
            lower(statement);
        storeOutputs(outputs);
    }

private:
    static std::string registerOf(std::size_t operand) { return fmt::format("%{}", operand); }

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
            m_registers[registerOf(outputs.size())] = input.type && input.type->isScalar() ? input.operand : m_unknown;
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
                ? Value{type, m_builder.compute(Op::Reinterpret, type->scalar, m_registers[registerOf(i)])}
                : m_lowering.places.unknownValue(type, m_node, m_unknown);
            m_lowering.places.store(outputs[i], value);
        }
    }

    Operand valueOf(std::string_view text)
    {
        if (const auto found = m_registers.find(text); found != m_registers.end())
            return found->second;
        if (const auto number = parseInteger(text))
            return constant(*number);
        return text.ends_with("%laneid") ? m_coordinates.lane() : m_unknown;
    }

    void lower(const ptx::Statement& statement)
    {
        m_lowering.budget.spend(m_node, 16);
        Operand guard = constant(1);
        if (!statement.guard.empty())
            guard = m_builder.compute(statement.isGuardNegated ? Op::Equal : Op::NotEqual, Scalar::I32,
                                      valueOf(statement.guard), constant(0));
        if (statement.qualifiers.empty())
            return;
        if (statement.name() == "cp" && !statement.has("bulk") && m_gpu.cudaArch < firstWithAsynchronousCopies)
            m_lowering.reporter.fail(m_node, m_gpu.id + " has no cp.async instruction");

        m_builder.open(Op::If, guard, m_node.span());
        std::vector<Operand> values = execute(statement);
        m_builder.close();
        m_builder.emit({.op = Op::Fence, .number = m_lowering.dataflow.isKept()});

        if (statement.operands.front().starts_with('[') || isOneOf(statement.name(), "bar barrier cp"))
            return;
        const std::vector<std::string_view> names = statement.results();
        if (values.size() != names.size())
            values.assign(names.size(), m_unknown);
        for (std::size_t i = 0; i < names.size(); ++i)
            m_registers[std::string(names[i])] = m_builder.select(guard, values[i], valueOf(names[i]));
    }

    /// Returns the values of its results, if they are followed.
    std::vector<Operand> execute(const ptx::Statement& statement)
    {
        const std::string_view name = statement.name();
        if (isOneOf(name, "bar barrier") && !statement.has("arrive warp")) {
            m_builder.emit({.op = Op::Barrier});
            return {};
        }
        if (statement.hasAddress() && !name.starts_with("prefetch") && name != "mbarrier") {
            if (const auto loaded = accessMemory(statement))
                return *loaded;
        } else if (name == "mma" && m_lowering.dataflow.isKept()) {
            return multipliedMatrices(statement);
        } else if (!mayAccessMemory(name)) {
            return {computed(statement)};
        }
        m_lowering.reporter.warn(
            Diagnostic::Kind::NotCounted, m_node,
            fmt::format("{} is not modelled, so its memory accesses are not counted", statement.opcode),
            statement.opcode);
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
    std::vector<Operand> multipliedMatrices(const ptx::Statement& statement)
    {
        Dataflow& dataflow = m_lowering.dataflow;
        Operand all;
        for (const std::string_view operand : std::span(statement.operands).subspan(1)) {
            for (const std::string_view name : ptx::registersOf(operand))
                all = dataflow.apply(statement.opcode, Scalar::U64, all,
                                     m_builder.compute(Op::Reinterpret,
                                                       statement.has("f64") ? Scalar::U64 : Scalar::U32,
                                                       valueOf(name)));
        }
        for (int distance = 1; distance < m_gpu.warpSize; distance *= 2)
            all = dataflow.apply(statement.opcode, Scalar::U64, all, inLane(all, byLane(Op::Xor, distance)));
        all = dataflow.apply(statement.opcode, Scalar::U64, all, m_coordinates.lane());
        std::vector<Operand> results;
        while (results.size() < statement.results().size())
            results.push_back(dataflow.apply(statement.opcode, Scalar::U64, all, constant(std::ssize(results))));
        return results;
    }

    /// For a proof. A lane gets two halves of each matrix: from row `lane / 4`, or transposed from that column.
    std::vector<Operand> moveMatrices(const ptx::Statement& statement, const Value& rows)
    {
        std::vector<Operand> loaded;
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
                        m_builder.compute(Op::Shr, Scalar::U32, storedBy(statement, matrix), shift), m_node.span());
                else
                    both = m_builder.compute(
                        Op::Or, Scalar::U32, both,
                        m_builder.compute(Op::Shl, Scalar::U32,
                                          *m_lowering.dataflow.read(address, Scalar::U16, {}, m_node.span()), shift));
            }
            loaded.push_back(both);
        }
        return loaded;
    }

    /// One of the registers after the address of a store.
    Operand storedBy(const ptx::Statement& statement, int index)
    {
        const std::vector<std::string_view> names = ptx::registersOf(statement.operands[1]);
        return index < std::ssize(names) ? valueOf(names[static_cast<std::size_t>(index)]) : m_unknown;
    }

    Operand computed(const ptx::Statement& statement)
    {
        const auto type = statement.type();
        const std::size_t operands = statement.operands.size();
        if (!type || operands < 2 || statement.has("f16 f32 f64 f16x2 bf16 bf16x2 tf32 sat cc"))
            return m_unknown;
        const auto operand
            = [&](std::size_t i) { return m_builder.compute(Op::Reinterpret, *type, valueOf(statement.operands[i])); };

        const std::string_view name = statement.name();
        if (name == "cvta" && statement.has("shared"))
            return m_builder.compute(statement.has("to") ? Op::Sub : Op::Add, Scalar::U64, operand(1),
                                     constant(biasOf(Space::Shared)));
        if (isOneOf(name, "mov cvt cvta") && operands == 2)
            return name == "cvt" && statement.has("u16 s16 u8 s8") ? m_unknown : operand(1);
        if (operands != 3)
            return m_unknown;
        if (name == "setp")
            return compared(statement, *type, operand(1), operand(2));
        for (const auto& [text, op] : ptxArithmetic) {
            if (name == text)
                return m_builder.compute(op, *type, operand(1), operand(2));
        }
        return m_unknown;
    }

    Operand compared(const ptx::Statement& statement, Scalar type, Operand a, Operand b)
    {
        if (statement.has("gt ge"))
            std::swap(a, b);
        if (statement.has("ne"))
            return m_builder.compute(Op::NotEqual, type, a, b);
        if (statement.has("eq"))
            return m_builder.compute(Op::Equal, type, a, b);
        if (statement.has("lt gt"))
            return m_builder.compute(Op::Less, type, a, b);
        return statement.has("le ge") ? m_builder.compute(Op::LessEqual, type, a, b) : m_unknown;
    }

    /// Makes the request for an operand such as `[%1 + 16]`, and returns its place.
    Value request(const ptx::Statement& statement, std::string_view operand, Movement movement)
    {
        const std::vector<std::string_view> terms = ptx::termsOfAddress(operand);
        Operand address;
        for (std::string_view term : terms)
            address = m_builder.compute(Op::Add, Scalar::I64, address, valueOf(term));
        // A shared address is an offset of 32 bits, and no pointer.
        if (movement.space == Space::Shared) {
            address = m_builder.compute(Op::Reinterpret, Scalar::I32, address);
            address = m_builder.compute(Op::Add, Scalar::I64, address, constant(biasOf(Space::Shared)));
        }

        // In a macro, the macro's use is the better label.
        if (!m_node.has(FromMacro))
            movement.label = fmt::format("{} [{}]", statement.name() == "cp" ? "cp.async" : statement.name(),
                                         labelOf(terms.front()));
        movement.ordinal = m_requests++;
        const Value place = Places::lvalue(m_lowering.compilation.types.of(Scalar::U8), address, m_node);
        m_lowering.accesses.request(place, movement);
        return place;
    }

    /// The expression behind a register such as `%1`.
    std::string labelOf(std::string_view term) const
    {
        const auto index = term.starts_with('%') ? parseInteger(term.substr(1)) : std::nullopt;
        const auto operand = index ? m_node.operands().find(static_cast<std::size_t>(*index)) : std::nullopt;
        return operand ? m_lowering.reporter.label(operand->expression()) : std::string(term);
    }

    /// Returns what was loaded. Nothing for an instruction that is not modelled.
    std::optional<std::vector<Operand>> accessMemory(const ptx::Statement& statement)
    {
        const std::string_view name = statement.name();
        const bool stores = isOneOf(name, "st stmatrix red");
        const bool copies = name == "cp" && !statement.has("bulk");
        const bool isUnusual = statement.has("bulk local param const cluster async");
        if (statement.operands.size() < 2 || isUnusual != copies)
            return std::nullopt;
        const std::string_view address = statement.operands[stores ? 0 : 1];
        if (!address.starts_with('['))
            return std::nullopt;

        if (name == "cp")
            return copyAsynchronously(statement) ? std::optional(std::vector<Operand>()) : std::nullopt;
        if (isOneOf(name, "ldmatrix stmatrix") && statement.has("m8n8")) {
            return moveMatrices(
                statement,
                request(statement, address,
                        {stores ? Operation::Store : Operation::Load, 16, statement.count('x'), Space::Shared}));
        }
        if (isOneOf(name, "ld ldu st atom red") && (statement.type() || statement.has("b128")))
            return accessPlainly(statement, address);
        return std::nullopt;
    }

    std::vector<Operand> accessPlainly(const ptx::Statement& statement, std::string_view address)
    {
        const std::string_view name = statement.name();
        const auto type = statement.type();
        const int count = statement.count('v');
        Movement movement{Operation::Atomic, type ? count * bytesOf(*type) : 16};
        if (name == "st")
            movement.operation = Operation::Store;
        else if (name.starts_with("ld"))
            movement.operation = Operation::Load;
        if (statement.has("shared"))
            movement.space = Space::Shared;
        else if (statement.has("global"))
            movement.space = Space::Global;

        // Up to 16 bytes, a GPU that lacks the width splits the instruction.
        if (movement.bytes > 16
            && !m_gpu.supports({movement.space.value_or(Space::Global), movement.operation, movement.bytes}))
            m_lowering.reporter.fail(m_node,
                                     fmt::format("{} has no {}-byte {} instruction", m_gpu.id, movement.bytes, name));

        const Value place = request(statement, address, movement);
        const Scalar stored = type.value_or(Scalar::U64);
        for (int i = 0; movement.operation != Operation::Load && m_lowering.dataflow.isKept()
             && i * bytesOf(stored) < movement.bytes;
             ++i)
            m_lowering.places.put(place, {std::int64_t{i} * bytesOf(stored), stored},
                                  name == "st" && type ? storedBy(statement, i) : m_unknown);
        std::vector<Operand> loaded;
        for (int i = 0; movement.operation == Operation::Load && type && i < count; ++i)
            loaded.push_back(m_lowering.places.fetch(place, {std::int64_t{i} * bytesOf(*type), *type}));
        return loaded;
    }

    /// `cp.async [to], [from], size, sourceSize`. False if its size is not known.
    bool copyAsynchronously(const ptx::Statement& statement)
    {
        const std::vector<std::string_view>& operands = statement.operands;
        const Operand size = operands.size() > 2 ? valueOf(operands[2]) : m_unknown;
        if (!size.isConstant() || !operands[0].starts_with('['))
            return false;
        if (size.value != 16 && (statement.has("cg") || (size.value != 4 && size.value != 8)))
            m_lowering.reporter.fail(
                m_node, fmt::format("cp.async.ca copies 4, 8 or 16 bytes and cp.async.cg 16, not {}", size.value));
        m_lowering.parameterValues.affect(size.taint);
        warnOfAsynchronousCopy(m_lowering, m_node);

        // A lane whose source size is 0, or whose `ignore-src` predicate holds, reads nothing and still writes zeros.
        const bool hasCacheHint = statement.has("L2") && holdsText(m_node.code(), "cache_hint");
        Operand reads = constant(1);
        bool hasSourceSize = false;
        if (operands.size() > (hasCacheHint ? 4U : 3U)) {
            const bool isPredicate = !operands[3].starts_with('%') && !parseInteger(operands[3]);
            hasSourceSize = !isPredicate;
            reads = m_builder.compute(isPredicate ? Op::Equal : Op::NotEqual, Scalar::I32, valueOf(operands[3]),
                                      constant(0));
        }
        const auto bytes = static_cast<int>(size.value);
        m_builder.open(Op::If, reads, m_node.span());
        const Value from = request(statement, operands[1], {Operation::Load, bytes, 0, Space::Global});
        std::vector<Operand> words;
        for (int offset = 0; m_lowering.dataflow.isKept() && offset < bytes; offset += 4)
            words.push_back(m_lowering.places.fetch(from, {offset, Scalar::U32}));
        m_builder.close();
        const Value to = request(statement, operands[0], {Operation::Store, bytes, 0, Space::Shared});
        for (std::int64_t offset = 0; const Operand& word : words) {
            const Operand isRead = hasSourceSize
                ? m_builder.compute(Op::Less, Scalar::I32, constant(offset), valueOf(operands[3]))
                : reads;
            m_lowering.places.put(to, {offset, Scalar::U32}, m_builder.select(isRead, word, {}));
            offset += 4;
        }
        return true;
    }

    Lowering& m_lowering;
    Coordinates& m_coordinates;
    Builder& m_builder;
    const Architecture& m_gpu;
    AsmNode m_node;
    Operand m_unknown;
    std::map<std::string, Operand, std::less<>> m_registers;
    int m_requests = 0;
};

} // namespace

void lowerInlinePtx(Lowering& lowering, Coordinates& coordinates, AsmNode statement)
{
    InlinePtx(lowering, coordinates, statement).run();
}

void warnOfAsynchronousCopy(Lowering& lowering, const Node& node)
{
    // A GPU without the instruction does load and then store.
    if (lowering.compilation.gpu.cudaArch < firstWithAsynchronousCopies)
        return;
    lowering.reporter.warn(
        Diagnostic::Kind::CompilerMayDiffer, node,
        "an asynchronous copy is counted as a load and a store; the hardware writes shared memory as the sectors "
        "arrive, which may take more wavefronts");
}

} // namespace coalescope::cuda
