#include "model/frontends/cuda/sema/effects.h"

#include "model/frontends/cuda/sema/semantics.h"

#include <algorithm>
#include <string_view>
#include <vector>

namespace coalescope::cuda {

namespace {

/// Functions of C and members of the standard containers that take numbers by value.
constexpr std::string_view takeValues
    = "printf fprintf sprintf snprintf puts putchar assert exit malloc calloc realloc aligned_alloc posix_memalign "
      "memalign free memset memcpy memmove memcmp fread fwrite fseek qsort srand srand48 sleep usleep min max abs labs "
      "fabs fabsf fmin fmax fminf fmaxf ceil ceilf floor floorf round sqrt sqrtf pow powf exp expf log logf log2 log2f "
      "sin sinf cos cosf int unsigned long float double size_t dim3 vector to_string setw setprecision fill fill_n "
      "copy_n resize reserve assign push_back emplace_back at size stride";

bool leavesArgumentsAlone(const Node& name)
{
    if (isOneOf(name.text, takeValues)
        || startsWithAny(name.text,
                         {"cuda", "hip", "cublas", "cudnn", "cufft", "curand", "cusparse", "cusolver", "cuMem", "nccl",
                          "MPI_", "omp_", "atomic", "make_", "__"}))
        return true;
    return name.qualifier && isOneOf(name.qualifier->text, "std thrust torch at")
        && !isOneOf(name.text, "swap exchange tie ref from_chars advance");
}

bool isMutableReference(VariableNode declaration)
{
    return declaration.isReference() && !declaration.has(Const);
}

/// The variable that an expression is an element or a member of.
const Node& variableOf(const Node& expression)
{
    for (const Node* node = &expression;;) {
        if (const Node* container = containerOf(*node))
            node = container;
        else if (const auto cast = as<CastNode>(node))
            node = &cast->operand();
        else
            return *node;
    }
}

/// The expression whose value a node only tests or drops.
const Node* testedBy(const Node& node)
{
    if (isOperator(&node, Syntax::Unary, "!"))
        return &UnaryNode(node).operand();
    if (node.is(Syntax::If))
        return &IfNode(node).condition();
    return node.is(Syntax::For) ? LoopNode(node).condition() : expressionOf(node);
}

/// Whether code names an array without all its subscripts, which gives its address away.
bool givesAddressAway(const Node& code, std::string_view array, std::size_t rank)
{
    const auto isArray = [&](const Node& node) { return node.is(Syntax::Name) && node.text == array; };
    int mentions = 0;
    int harmless = 0;
    walk(code, [&](const Node& node) {
        const Node* indexed = &node;
        std::size_t subscripts = 0;
        for (; subscripts < rank && indexed->is(Syntax::Subscript); ++subscripts)
            indexed = containerOf(*indexed);
        const bool isElement = subscripts == rank && isArray(*indexed);
        const bool isMeasured = node.is(Syntax::SizeOf) && isArray(SizeOfNode(node).operand());
        mentions += isArray(node);
        harmless += isElement || isMeasured;
    });
    return mentions > harmless;
}

} // namespace

Effects::Effects(Semantics& parts)
    : m_unit(*parts.compilation.unit)
    , m_budget(parts.budget)
    , m_callStack(parts.callStack)
    , m_globals(parts.globals)
{
}

bool Effects::mayChangeArgument(CallNode call, std::size_t index) const
{
    const Node& name = call.calledName();
    bool isDeclared = false;
    if (call.callee().is(Syntax::Name)) {
        for (const Node* declaration : m_globals.meantBy(name)) {
            const auto function = as<FunctionNode>(declaration);
            if (!function)
                continue;
            isDeclared = true;
            if (const auto parameter = function->parameters().find(index); parameter && isMutableReference(*parameter))
                return true;
        }
    }
    if (holdsText(name.text, "ToSymbol"))
        return index == 0;
    return name.text.ends_with("GetSymbolAddress") || (!isDeclared && !leavesArgumentsAlone(name));
}

std::vector<const Node*> Effects::changedBy(const Node& code) const
{
    std::vector<const Node*> changed;
    // A shift that is only tested, or whose result is dropped, is taken to read from a stream.
    const auto addExtracted = [&](const Node* node) {
        for (; isOperator(node, Syntax::Binary, ">>"); node = &BinaryNode(*node).left())
            changed.push_back(&BinaryNode(*node).right());
    };

    addExtracted(&code);
    walk(code, [&](const Node& node) {
        if (const Node* target = modifiedBy(node)) {
            changed.push_back(target);
        } else if (isOperator(&node, Syntax::Unary, "&")) {
            changed.push_back(&UnaryNode(node).operand());
        } else if (const auto operand = as<AsmOperandNode>(node)) {
            if (holdsAny(operand->constraint(), {"=", "+"}))
                changed.push_back(&operand->expression());
        } else if (const auto variable = as<VariableNode>(node)) {
            if (isMutableReference(*variable) && variable->initializer())
                changed.push_back(variable->initializer());
        } else if (const auto unread = as<InvalidNode>(node)) {
            changed.insert(changed.end(), unread->possibleNames().begin(), unread->possibleNames().end());
        } else if (const auto call = as<CallNode>(node)) {
            for (std::size_t i = 0; i < call->arguments().size(); ++i) {
                if (mayChangeArgument(*call, i))
                    changed.push_back(call->arguments()[i]);
            }
        } else {
            addExtracted(testedBy(node));
        }
    });
    return changed;
}

bool Effects::mayChangeElsewhere(VariableNode declaration, std::size_t rank) const
{
    if (declaration.has(Const | Constexpr) || !m_globals.isAtFileScope(declaration))
        return false;
    m_budget.spend(declaration, m_unit.tokens.size() / 16);

    const std::string_view name = declaration.name();
    // A mention that is not in the tree is in a statement that could not be read.
    auto unread = std::count_if(m_unit.tokens.begin(), m_unit.tokens.end(),
                                [&](const Token& token) { return token.isWord() && token.is(name); });
    bool escapes = false;
    for (const Node* item : m_unit.items()) {
        walk(*item, [&](const Node& node) { unread -= node.text == name; });
        if (item == m_callStack.outermost().function)
            continue;
        escapes = escapes || (rank > 0 && givesAddressAway(*item, name, rank));
        for (const Node* target : changedBy(*item)) {
            if (const Node& variable = variableOf(*target); variable.is(Syntax::Name) && variable.text == name)
                return true;
        }
    }
    return unread > 0 || escapes;
}

} // namespace coalescope::cuda
