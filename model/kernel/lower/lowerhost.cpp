#include "model/kernel/lower/lowering.h"

// Host code is lowered only to learn the launch. Constant folding does the work, and the program is thrown away.
namespace coalescope::lang {
namespace {

/// False if the code that `action` lowers cannot be followed. What it would have told is then left to the user.
template <typename Action>
bool attempt(Action action)
{
    try {
        action();
        return true;
    } catch (const LimitError&) {
        throw;
    } catch (const InputError&) {
        return false;
    }
}

} // namespace

HostLaunch Lowering::findLaunch(const Node& kernel)
{
    m_mode = Mode::Host;
    m_launched = &kernel;
    m_launchers.insert(kernel.text);
    // Outermost first: a caller knows the sizes that it passes down.
    std::vector<const Node*> callers;
    constexpr int mostLevels = 4;
    for (int level = 0; level < mostLevels; ++level) {
        for (const Node* item : m_unit.root->children) {
            if (item->kind == Syntax::Function && !item->has(GlobalSpace) && !m_launchers.contains(item->text)
                && leadsToLaunch(*item)) {
                callers.insert(callers.begin(), item);
                m_launchers.insert(item->text);
            }
        }
    }
    try {
        const auto& items = m_unit.root->children;
        const auto isLaunch = [&](const Node* item) { return item->kind < Syntax::Variable && leadsToLaunch(*item); };
        const bool isLoose = std::any_of(items.begin(), items.end(), isLaunch);
        for (const Node* item : items) {
            if (isLoose && item->kind <= Syntax::Variable && !item->has(Const))
                hostStatement(*item);
        }
        for (const Node* caller : callers) {
            const Checkpoint before = checkpoint();
            const auto inside = enterScope(nullptr);
            m_outermost.function = caller;
            attempt([&] {
                bindKernelTemplate(*caller, {});
                bindArguments(*caller, {});
                hostStatement((*caller)[2]);
            });
            rollBack(before);
        }
    } catch (const LaunchFound&) {
        return m_launch;
    } catch (const LimitError&) {
        // Host code that is too large leaves the launch to the user.
        return {};
    }
    return {};
}

bool Lowering::leadsToLaunch(const Node& node) const
{
    bool found = false;
    walk(node, [&](const Node& part) {
        m_work += m_depth > 0;
        if (part.kind == Syntax::Launch || part.kind == Syntax::Call)
            found |= m_launchers.contains(part[0].text)
                && (part.kind == Syntax::Launch) == (part[0].text == m_launched->text);
    });
    return found;
}

/// Goes into whichever branch or loop holds the launch, and passes over what cannot be followed.
void Lowering::hostStatement(const Node& node)
{
    const Nesting nesting(m_depth);
    spend(node);
    const bool branches = node.kind >= Syntax::If && node.kind <= Syntax::Switch;
    const Checkpoint before = checkpoint();
    const bool followed = attempt([&] {
        if (node.kind == Syntax::Case || node.kind == Syntax::Break)
            return;
        if (!branches || !leadsToLaunch(node)) {
            const bool isLoop = branches && node.kind != Syntax::If;
            // Loops that fill arrays and check results say nothing about the launch; one that rounds a size up does.
            bool indexes = false;
            if (isLoop)
                walk(node, [&](const Node& part) { indexes |= part.kind == Syntax::Subscript; });
            if (!indexes)
                statement(node);
            return launchInside(node);
        }
        const auto inside = enterScope(m_scope);
        if (node.kind != Syntax::Switch && node.child(0))
            hostStatement(node[0]);
        const Operand test = node.kind == Syntax::If && !leadsToLaunch(node[1]) ? condition(node[1]) : Operand{1};
        for (std::size_t i = node.kind == Syntax::Switch ? 1 : 2; i < node.children.size(); ++i) {
            const bool isOtherArm = node.kind == Syntax::If && test.is(i == 2 ? 0 : 1);
            if (node.child(i) && node[i].kind >= Syntax::Block && !isOtherArm && leadsToLaunch(node[i]))
                hostStatement(node[i]);
        }
    });
    if (!followed) {
        rollBack(before);
        launchInside(node);
        const Node* assigned
            = node.kind == Syntax::Expression && node[0].kind == Syntax::Assign ? node[0].child(0) : nullptr;
        if (const Symbol* symbol = assigned ? local(assigned->text) : nullptr)
            clobber(symbol->value.operand, m_builder.unknown(0));
        if (node.kind != Syntax::Variable)
            return;
        const Type* type = m_types.builtIn(node[0].text);
        const Value unknown{type && type->isInteger() ? type : m_types.opaque(node.text), m_builder.unknown(0)};
        bind(node.text, {adjustable(node, unknown)});
    }
}

/// For a launch in a lambda that some dispatcher would call.
void Lowering::launchInside(const Node& statement)
{
    if (statement.kind == Syntax::Expression) {
        walk(statement, [&](const Node& part) {
            if (part.kind == Syntax::Launch)
                launch(part);
        });
    }
}

void Lowering::launch(const Node& node)
{
    if (m_mode != Mode::Host)
        return warn(node, "a kernel that is launched from the device is not counted", true);
    if (node[0].text != m_launched->text)
        return;

    attempt([&] { m_launch.grid = launchSize(node[1].child(0), m_launch.gridTaint); });
    attempt([&] { m_launch.block = launchSize(node[1].child(1), m_launch.blockTaint); });
    for (const Node* argument : node[0].children) {
        const Node* parameters = m_launched->templateParameters;
        const Node* parameter = parameters ? parameters->child(m_launch.templateArguments.size()) : nullptr;
        m_launch.templateArguments.emplace_back();
        if (parameter
            && (parameter->kind != Syntax::Alias || !isUndeclared(*argument) || m_types.builtIn(argument->text)))
            attempt([&] { m_launch.templateArguments.back() = templateArgument(*argument); });
    }
    for (const Node* argument : node[2].children) {
        m_launch.arguments.emplace_back();
        // An undeclared name is as likely a pointer as a size: the kernel's own parameter says which.
        const std::size_t index = m_launch.arguments.size() - 1;
        const Node* parameter = (*m_launched)[1].child(index);
        const bool points = parameter && (*parameter)[0].kind != Syntax::Name;
        attempt([&] {
            const Value value = points && isUndeclared(*argument) ? Value{} : rvalue(*argument);
            if (!value.type || (points && !value.type->is(Type::Kind::Pointer)))
                return;
            // A pointer that is still null was allocated by code that could not be followed.
            const bool isLost = points && value.operand.is(0) && !isOneOf(argument->text, "nullptr NULL");
            m_launch.arguments.back()
                = {value.type, isLost || value.operand.origins ? m_builder.unknown(0) : value.operand};
        });
    }
    throw LaunchFound();
}

std::optional<Dim3> Lowering::launchSize(const Node* node, Taint& taint)
{
    if (!node)
        return std::nullopt;
    const Value size = convert(expression(*node), m_types.builtIn("dim3"), *node);
    std::array<std::uint32_t, 3> extents{};
    for (std::size_t axis = 0; axis < extents.size(); ++axis) {
        const Operand extent = fetch(size, size.type->leaves()[axis]);
        if (!extent.isConstant() || extent.is(0))
            return std::nullopt;
        extents[axis] = static_cast<std::uint32_t>(extent.value);
        taint |= extent.taint;
    }
    return Dim3{extents[0], extents[1], extents[2]};
}

} // namespace coalescope::lang
