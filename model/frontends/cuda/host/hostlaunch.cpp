// Host code is lowered only to learn the launch. Constant folding does the work, and the program is thrown away. The
// pass goes into whichever branch or loop holds the launch. A statement that it cannot follow is passed over, and
// whatever that may have written is forgotten.

#include "model/frontends/cuda/host/hostlaunch.h"

#include "model/frontends/cuda/host/entryarguments.h"
#include "model/frontends/cuda/host/hostvalues.h"
#include "model/frontends/cuda/host/launchers.h"
#include "model/frontends/cuda/host/launchreader.h"
#include "model/frontends/cuda/library/cudalibrary.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>

namespace coalescope::cuda {

namespace {

/// Sizes that the host code gets from elsewhere are invented as if for 1,024 threads.
constexpr LaunchSize assumedLaunch{{4}, {256}};

bool readsCommandLine(const Node& code)
{
    return hasPart(code, [](const Node& part) { return isOneOf(part.text, "argc argv"); });
}

/// Whether the statement ends by giving up, as code that handles an error does.
bool givesUp(const Node& statement)
{
    const Node& last = lastStatementOf(statement);
    const auto call = as<CallNode>(expressionOf(last));
    return last.is(Syntax::Return) || (call && isOneOf(call->callee().text, "exit abort"));
}

class HostPass final : private HostRules {
public:
    HostPass(Compilation& compilation, FunctionNode kernel)
        : m_kernel(kernel)
        , m_launchers(*compilation.unit, kernel)
        , m_lowering(compilation, Mode::Host, assumedLaunch, makeCudaLibrary, this)
        , m_values(m_lowering)
    {
    }

    HostLaunch run()
    {
        try {
            lowerLooseStatements();
            for (const FunctionNode function : m_launchers.functions())
                lowerFunction(function);
        } catch (const LaunchFound&) {
            return m_found;
        } catch (const LimitError&) {
            // Host code that is too large leaves the launch to the user.
            return {};
        }
        return {};
    }

private:
    /// Ends the pass from however deep it is.
    struct LaunchFound { };

    /// People paste a kernel and a few lines of `main` below it.
    void lowerLooseStatements()
    {
        const Nodes items = m_lowering.compilation.unit->items();
        const auto launches
            = [&](const Node* item) { return !item->isDeclaration() && m_launchers.isAnywhereIn(*item); };
        if (std::none_of(items.begin(), items.end(), launches))
            return;
        for (const Node* item : items) {
            if ((!item->isDeclaration() || item->is(Syntax::Variable)) && !item->has(Const))
                lower(*item);
        }
    }

    void lowerFunction(FunctionNode function)
    {
        if (!function.body())
            return;
        const Checkpoint before = m_lowering.checkpoints.take();
        const auto inside = m_lowering.scopes.enterFileScope();
        m_lowering.callStack.outermost().function = &function.node();
        attempt([&] {
            EntryArguments(m_lowering).bind(function, {});
            lower(*function.body());
        });
        m_lowering.checkpoints.rollBack(before);
    }

    bool holdsLaunch(const Node& code)
    {
        walk(code, [&](const Node&) { m_lowering.budget.charge(1); });
        return m_launchers.isAnywhereIn(code);
    }

    void lower(const Node& statement) override
    {
        const Nesting nesting = m_lowering.budget.enter(statement);
        const Checkpoint before = m_lowering.checkpoints.take();
        if (attempt([&] { follow(statement); }))
            return;
        m_lowering.checkpoints.rollBack(before);
        launchInside(statement);
        skip(statement);
    }

    void follow(const Node& statement)
    {
        // A loop or a switch that holds the launch is only entered, so there is nothing to leave.
        if (statement.is(Syntax::Case)
            || (statement.is(Syntax::Break) && m_lowering.callStack.current().breakDepth < 0))
            return;
        const bool repeatsOrSwitches = statement.isLoop() || statement.is(Syntax::Switch);
        if ((repeatsOrSwitches || statement.is(Syntax::If)) && holdsLaunch(statement))
            return enter(statement);

        // Loops that fill arrays and check results say nothing about the launch; one that rounds a size up does.
        if (repeatsOrSwitches && hasPart(statement, [](const Node& part) { return part.is(Syntax::Subscript); })) {
            if (!readsCommandLine(statement))
                m_values.forgetChanges(statement);
        } else {
            m_lowering.statements.lower(statement);
            // The statements of a block answer for themselves.
            if (!BlockNode::fits(statement))
                m_values.loseMovedPointers(statement, true);
        }
        launchInside(statement);
    }

    /// Goes once through the part of a branch or loop that holds the launch.
    void enter(const Node& statement)
    {
        const auto inside = m_lowering.scopes.enterBlock();
        if (const auto branch = as<IfNode>(statement)) {
            enterBranch(*branch);
        } else if (const auto loop = as<LoopNode>(statement)) {
            if (loop->initializer())
                lower(*loop->initializer());
            if (loop->testsFirst() && loop->condition())
                m_values.forgetChanges(*loop->condition());
            lowerIfLaunches(&loop->body());
        } else if (const auto range = as<RangeLoopNode>(statement)) {
            lower(range->variable());
            lowerIfLaunches(&range->body());
        } else {
            lowerIfLaunches(&SwitchNode(statement).body().node());
        }
    }

    void enterBranch(IfNode branch)
    {
        if (branch.initializer())
            lower(*branch.initializer());
        std::optional<bool> holds;
        if (!holdsLaunch(branch.condition())) {
            if (const Operand test = m_lowering.expressions.condition(branch.condition()); test.isConstant())
                holds = test.value != 0;
        }
        if (holds.value_or(true))
            lowerIfLaunches(&branch.thenArm());
        if (!holds.value_or(false))
            lowerIfLaunches(branch.elseArm());
    }

    void lowerIfLaunches(const Node* statement)
    {
        if (statement && holdsLaunch(*statement))
            lower(*statement);
    }

    /// For a statement that could not be followed.
    void skip(const Node& statement)
    {
        const auto assignment = as<AssignNode>(expressionOf(statement));
        if (const Symbol* symbol = assignment ? m_lowering.scopes.local(assignment->target().text) : nullptr)
            m_lowering.places.clobber(symbol->value.operand, m_lowering.builder.unknown(Unknowns::notFollowed));
        m_values.forgetChanges(statement);
        if (const auto variable = as<VariableNode>(statement))
            declareUnknown(*variable);
    }

    /// An integer becomes a parameter, and anything else a value of some library.
    void declareUnknown(VariableNode variable)
    {
        TypeTable& types = m_lowering.compilation.types;
        const Type* written = types.builtIn(variable.type().text);
        const bool isInteger = written && written->isInteger();
        const Value unknown{isInteger ? written : types.opaque(variable.name()),
                            m_lowering.builder.unknown(Unknowns::notFollowed)};
        const bool isOffset = !isInteger && variable.initializer() && m_values.mayBeOffset(*variable.initializer());
        const Value value = isOffset ? m_values.advanced(unknown, unknown, Op::Add)
                                     : m_lowering.constants.adjustable(variable, unknown);
        m_lowering.scopes.bind(variable.name(), {value});
    }

    /// Host code is followed as it runs without arguments and without errors; any other arm may have run.
    void passOver(IfNode branch) override
    {
        if (readsCommandLine(branch.condition()))
            return;
        for (const Node* arm : {&branch.thenArm(), branch.elseArm()}) {
            if (arm && !givesUp(*arm))
                m_values.forgetChanges(*arm);
        }
    }

    /// For a launch in a lambda that some dispatcher would call.
    void launchInside(const Node& statement)
    {
        if (!statement.is(Syntax::Expression))
            return;
        walk(statement, [&](const Node& part) {
            if (const auto found = as<LaunchNode>(part))
                launch(*found);
        });
    }

    void launch(LaunchNode node) override
    {
        if (node.kernel().text != m_kernel.name())
            return;
        Compilation& compilation = m_lowering.compilation;
        if (const Node* call = m_launchers.indirectLaunch()) {
            addWarning(
                compilation.warnings,
                {Diagnostic::Kind::Guessed,
                 fmt::format("this call may launch {} too, and is not followed; the launch on line {} is counted",
                             m_kernel.name(), compilation.unit->source->place(node.span()).line),
                 compilation.unit->source->place(call->span)});
        }
        if (m_launchers.mayLaunchAgain()) {
            addWarning(
                compilation.warnings,
                {Diagnostic::Kind::Remark,
                 fmt::format("{} may be launched more than once; only its first launch is counted", m_kernel.name()),
                 compilation.unit->source->place(node.span())});
        }
        m_found = LaunchReader(m_lowering, m_values, m_kernel).read(node);
        throw LaunchFound();
    }

    void forget(const Value& variable) override { m_values.forget(variable); }
    Value toPointer(const Value& value, const Type* to, bool isCast) override
    {
        return m_values.toPointer(value, to, isCast);
    }
    Value advanced(const Value& base, const Value& count, Op op) override { return m_values.advanced(base, count, op); }
    bool isAdvanced(const Value& value) const override { return m_values.isAdvanced(value); }
    std::optional<Value> pointerArithmetic(Op op, const Value& pointer, const Value& other) override
    {
        return m_values.pointerArithmetic(op, pointer, other);
    }
    Value either(const Value& a, const Value& b, const Value& chosen) override { return m_values.either(a, b, chosen); }

    FunctionNode m_kernel;
    Launchers m_launchers;
    Lowering m_lowering;
    HostValues m_values;
    HostLaunch m_found;
};

} // namespace

HostLaunch findLaunch(Compilation& compilation, FunctionNode kernel)
{
    return HostPass(compilation, kernel).run();
}

} // namespace coalescope::cuda
