// The ways to launch a kernel. Each becomes the same Launch node as `kernel<<<grid, block>>>(arguments)`.

#include "model/frontends/cuda/syntax/nodeviews.h"
#include "model/frontends/cuda/syntax/parser.h"
#include "model/text/words.h"

#include <algorithm>
#include <utility>

namespace coalescope::cuda {

namespace {

const Node& withoutCasts(const Node& expression)
{
    const Node* node = &expression;
    while (const auto cast = as<CastNode>(node))
        node = &cast->operand();
    return *node;
}

/// The `x` of `(void*)&x`.
const Node& withoutCastsAndAddress(const Node& expression)
{
    const Node& bare = withoutCasts(expression);
    return isOperator(&bare, Syntax::Unary, "&") ? UnaryNode(bare).operand() : bare;
}

/// The initializer of the variable that was last declared by this name. Null if the variable was changed since.
const Node* unchangedValueOf(const Unit& unit, const Node& name)
{
    constexpr std::ptrdiff_t farthest = 20'000;
    const auto end = unit.nodes.rbegin() + std::min(std::ssize(unit.nodes), farthest);
    for (auto node = unit.nodes.rbegin(); name.is(Syntax::Name) && node != end; ++node) {
        if (const Node* changed = modifiedBy(*node); changed && withoutSubscripts(*changed).text == name.text)
            break;
        if (node->is(Syntax::Variable) && node->text == name.text)
            return VariableNode(*node).initializer();
    }
    return nullptr;
}

} // namespace

/// Sees through casts, HIP_KERNEL_NAME, and a pointer that holds the kernel.
const Node* Parser::launchedKernel(const Node& written) const
{
    const Node* kernel = &withoutCastsAndAddress(written);
    if (const auto wrapper = as<CallNode>(kernel); wrapper && wrapper->arguments().size() == 1)
        kernel = wrapper->arguments().front();
    const Node* held = m_names.kindOf(kernel->text) == NameKind::Value ? unchangedValueOf(m_unit, *kernel) : nullptr;
    return held ? &withoutCastsAndAddress(*held) : kernel;
}

const Node* Parser::chevronLaunch(std::size_t first, const Node& kernel)
{
    m_at += peek().is("<<<") ? 1 : 2;
    Children sizes;
    {
        const Override angles(m_inAngles, true);
        do
            sizes.push_back(assignment());
        while (accept(","));
    }
    for (int i = 0; i < 3; ++i)
        expect(">");
    const Node* configuration = make(Syntax::List, first, std::move(sizes));
    return make(Syntax::Launch, first, {launchedKernel(kernel), configuration, list()});
}

/// Returns `callee` itself unless it names a function that launches a kernel.
const Node* Parser::launchByCall(std::size_t first, const Node& callee)
{
    const bool listsArguments = callee.text == "hipLaunchKernelGGL";
    const bool packsArguments = isOneOf(
        callee.text, "cudaLaunchKernel cudaLaunchCooperativeKernel hipLaunchKernel hipLaunchCooperativeKernel");
    if ((!listsArguments && !packsArguments) || !peek().is("("))
        return &callee;

    const Children items = list()->children;
    const std::size_t fewest = listsArguments ? 5 : 4;
    if (items.size() < fewest)
        unexpected("a kernel, a grid, a block and the rest of a launch");
    Children sizes{items[1], items[2]};
    Children arguments;
    if (listsArguments) {
        sizes.push_back(items[3]);
        arguments.assign(items.begin() + 5, items.end());
    } else {
        if (items.size() > 4)
            sizes.push_back(items[4]);
        if (const auto pointers = as<ListNode>(unchangedValueOf(m_unit, withoutCasts(*items[3])))) {
            for (const Node* pointer : pointers->items())
                arguments.push_back(&withoutCastsAndAddress(*pointer));
        }
    }
    return make(Syntax::Launch, first,
                {launchedKernel(*items[0]), make(Syntax::List, first, std::move(sizes)),
                 make(Syntax::List, first, std::move(arguments))});
}

} // namespace coalescope::cuda
