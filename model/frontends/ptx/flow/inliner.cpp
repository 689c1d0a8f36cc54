#include "model/frontends/ptx/flow/inliner.h"

#include "model/text/wording.h"
#include "model/text/words.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

namespace coalescope::ptx {

namespace {

/// In the order of Scalar.
constexpr std::array moveOpcodes{"mov.pred", "mov.s8",  "mov.u8",  "mov.s16", "mov.u16", "mov.s32",
                                 "mov.u32",  "mov.s64", "mov.u64", "mov.f32", "mov.f64"};

/// Follows an address back to a parameter, through registers that are assigned once.
class ParameterFinder {
public:
    ParameterFinder(const Module& module, const Body& body)
        : m_module(module)
        , m_writers(body.registers.size())
    {
        for (const Statement& statement : body.statements) {
            for (const Term& result : statement.results())
                result.forEachRegister([&](int reg) { m_writers[reg] = m_writers[reg] ? nullptr : &statement; });
        }
    }

    std::optional<ParameterPlace> find(const Term& term, int hops = 8) const
    {
        if (term.is(Term::Kind::Variable) && m_module.variables[term.index()].space == Variable::Space::Parameter)
            return ParameterPlace{term.index()};
        if (term.is(Term::Kind::Address) || term.is(Term::Kind::Sum))
            return findInSum(term.parts, hops);
        const Statement* writer = term.is(Term::Kind::Register) ? m_writers[term.index()].value_or(nullptr) : nullptr;
        if (!writer || hops == 0 || writer->guard || !isOneOf(writer->name(), "mov cvta add"))
            return std::nullopt;
        return findInSum(writer->inputs(), hops - 1);
    }

private:
    std::optional<ParameterPlace> findInSum(std::span<const Term> terms, int hops) const
    {
        std::optional<ParameterPlace> place = terms.empty() ? std::nullopt : find(terms.front(), hops);
        for (std::size_t i = 1; place && i < terms.size(); ++i) {
            if (!terms[i].is(Term::Kind::Number))
                return std::nullopt;
            place->offset = ir::addScaled(place->offset, terms[i].value);
        }
        return place;
    }

    const Module& m_module;
    std::vector<std::optional<const Statement*>> m_writers; ///< null where there are several
};

class Inliner {
public:
    explicit Inliner(const Module& module)
        : m_module(module)
    {
    }

    Body run(const Function& entry) &&
    {
        m_end = newLabel();
        Copy copy = beginCopy(entry);
        copyStatements(copy);
        place(m_end);
        return std::move(m_body);
    }

private:
    /// One copy of a function.
    struct Copy {
        const Function& function;
        int firstRegister;
        int firstLabel;
        int end;
        std::map<int, int> callersVariables = {}; ///< for each of its parameters and results
    };

    struct Slot {
        Term reg;
        int bytes = 0;
    };

    int newLabel()
    {
        m_body.labels.push_back(0);
        return static_cast<int>(m_body.labels.size()) - 1;
    }

    void place(int label) { m_body.labels[label] = static_cast<int>(m_body.statements.size()); }

    Copy beginCopy(const Function& function)
    {
        const int end = newLabel();
        const Copy copy{function, static_cast<int>(m_body.registers.size()), end + 1, end};
        m_body.registers.insert(m_body.registers.end(), function.body.registers.begin(), function.body.registers.end());
        m_body.labels.resize(m_body.labels.size() + function.body.labels.size());
        for (const auto& [table, targets] : function.body.branchTargets) {
            for (const int target : targets)
                m_body.branchTargets[table + copy.firstLabel].push_back(target + copy.firstLabel);
        }
        return copy;
    }

    static void renumber(Term& term, const Copy& copy)
    {
        if (term.is(Term::Kind::Register))
            term.value += copy.firstRegister;
        if (term.is(Term::Kind::Label))
            term.value += copy.firstLabel;
        for (Term& part : term.parts)
            renumber(part, copy);
    }

    void copyStatements(Copy& copy)
    {
        const Body& body = copy.function.body;
        const ParameterFinder parameters(m_module, body);
        m_active.push_back(&copy.function);
        // Labels were declared in the order of their places.
        std::size_t label = 0;
        for (int index = 0; index <= std::ssize(body.statements); ++index) {
            for (; label < body.labels.size() && body.labels[label] == index; ++label)
                place(copy.firstLabel + static_cast<int>(label));
            if (index < std::ssize(body.statements))
                copyStatement(body.statements[index], copy, parameters);
        }
        place(copy.end);
        m_active.pop_back();
    }

    void copyStatement(const Statement& original, const Copy& copy, const ParameterFinder& parameters)
    {
        m_work += 1 + original.operands.size() / 8;
        if (std::max({m_work, m_body.registers.size() / 4, m_body.labels.size() / 4}) > limits::statements)
            throw LimitError(fmt::format("with its calls inlined, the kernel is past the limit of {} instructions",
                                         grouped(limits::statements)),
                             original.place());
        Statement statement = original;
        for (Term& operand : statement.operands)
            renumber(operand, copy);
        if (statement.guard)
            renumber(*statement.guard, copy);

        const std::string_view name = statement.name();
        const bool movesData = isOneOf(name, "ld st") && !statement.types().empty();
        if (const auto place = movesData ? parameters.find(original.operand(name == "ld" ? 1 : 0)) : std::nullopt)
            passParameter(std::move(statement), *place, copy);
        else if (isOneOf(name, "ret exit trap"))
            addBranch(std::move(statement), name == "ret" ? copy.end : m_end);
        else if (name == "call")
            inlineCall(std::move(statement));
        else
            m_body.statements.push_back(std::move(statement));
    }

    void addBranch(Statement statement, int label)
    {
        statement.opcode = "bra";
        statement.operands = {{.kind = Term::Kind::Label, .value = label}};
        m_body.statements.push_back(std::move(statement));
    }

    void addMove(Statement like, ir::Scalar type, const Term& to, const Term& from)
    {
        like.opcode = moveOpcodes.at(static_cast<std::size_t>(type));
        like.operands = {to, from};
        m_body.statements.push_back(std::move(like));
    }

    void passParameter(Statement statement, ParameterPlace place, const Copy& copy)
    {
        const auto isIt = [&](const Term& parameter) {
            return parameter.is(Term::Kind::Variable) && parameter.index() == place.variable;
        };
        if (copy.function.isEntry && statement.name() == "ld" && std::ranges::any_of(copy.function.parameters, isIt)) {
            statement.operands[1] = {.kind = Term::Kind::Variable,
                                     .value = place.variable,
                                     .parts = {{.kind = Term::Kind::Number, .value = place.offset}}};
            return m_body.statements.push_back(std::move(statement));
        }
        if (const auto found = copy.callersVariables.find(place.variable); found != copy.callersVariables.end())
            place.variable = found->second;
        const DataType type = statement.types().back();
        const ir::Scalar scalar = type.scalar.value_or(ir::unsignedOfBytes(type.bytes));
        const bool stores = statement.name() == "st";
        for (const Term& value : statement.operand(stores ? 1 : 0).members()) {
            Slot& slot = m_slots[place];
            if (slot.bytes == 0 && stores) {
                slot.reg = {.kind = Term::Kind::Register, .value = std::ssize(m_body.registers)};
                m_body.registers.push_back(ir::Scalar::I64);
            }
            slot.bytes = stores ? type.bytes : slot.bytes;
            if (stores)
                addMove(statement, scalar, slot.reg, value);
            else
                addMove(statement, scalar, value, type.bytes <= slot.bytes ? slot.reg : Term{.text = "a parameter"});
            place.offset = ir::addScaled(place.offset, type.bytes);
        }
    }

    void inlineCall(Statement call)
    {
        const std::span<const Term> results = call.results();
        const std::size_t named = call.operand(0).is(Term::Kind::List) ? 1 : 0;
        const std::string_view name = call.operand(named).text;
        const Function* function = m_module.findFunction(name);
        if (name == "__assertfail")
            return addBranch(std::move(call), m_end);
        if (!function || function->isEntry || std::ranges::count(m_active, function)
            || std::ssize(m_active) > limits::nesting)
            return m_body.statements.push_back(std::move(call));
        const std::span<const Term> arguments
            = call.operands.size() > named + 1 ? call.operand(named + 1).members() : std::span<const Term>();
        if (arguments.size() != function->parameters.size() || results.size() != function->results.size())
            call.fail(fmt::format("this call does not fit the parameters of {}", inQuotes(name)));

        const int after = newLabel();
        if (call.guard) {
            call.guard->isNegated = !call.guard->isNegated;
            addBranch(call, after);
            call.guard.reset();
        }
        Copy copy = beginCopy(*function);
        for (std::size_t i = 0; i < arguments.size(); ++i)
            bind(copy, call, function->parameters[i], arguments[i]);
        for (std::size_t i = 0; i < results.size(); ++i) {
            if (results[i].is(Term::Kind::Variable))
                bind(copy, call, function->results[i], results[i]);
        }
        copyStatements(copy);
        for (std::size_t i = 0; i < results.size(); ++i) {
            Term result = function->results[i];
            renumber(result, copy);
            if (result.is(Term::Kind::Register))
                addMove(call, ir::Scalar::I64, results[i], result);
        }
        place(after);
    }

    void bind(Copy& copy, const Statement& call, Term own, const Term& callers)
    {
        renumber(own, copy);
        if (own.is(Term::Kind::Register))
            addMove(call, ir::Scalar::I64, own, callers);
        else if (callers.is(Term::Kind::Variable))
            copy.callersVariables[own.index()] = callers.index();
    }

    const Module& m_module;
    Body m_body;
    int m_end = 0;
    std::size_t m_work = 0;
    std::vector<const Function*> m_active;
    std::map<ParameterPlace, Slot> m_slots;
};

} // namespace

Body inlineCalls(const Module& module, const Function& entry)
{
    return Inliner(module).run(entry);
}

std::optional<ParameterPlace> loadedArgument(const Statement& statement)
{
    if (statement.name() != "ld" || !statement.operand(1).is(Term::Kind::Variable)
        || statement.operand(1).parts.empty())
        return std::nullopt;
    return ParameterPlace{statement.operand(1).index(), statement.operand(1).parts.front().value};
}

} // namespace coalescope::ptx
