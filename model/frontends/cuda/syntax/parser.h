#pragma once

#include "model/frontends/cuda/syntax/keywords.h"
#include "model/frontends/cuda/syntax/lookahead.h"
#include "model/support/guards.h"

namespace coalescope::cuda {

/// Recursive descent over CUDA C++: one function for each rule of the grammar, named after what it reads. It never
/// backtracks, because its Lookahead decides between the readings beforehand.
class Parser : private TokenCursor {
public:
    Parser(Unit& unit, const std::vector<Token>& tokens);

    const Node* file();
    const Node* wholeExpression();
    const Node* wholeType();

private:
    enum class Context : std::uint8_t { File, Struct, Block };
    using Children = std::vector<const Node*>;

    struct Specifiers {
        const Node* type = nullptr;
        const Node* alignment = nullptr;
        const Node* definition = nullptr; ///< a struct or enum that was defined on the way
        const Node* vectorSize = nullptr;
        std::string_view vectorAttribute;
        std::uint32_t flags = 0;
    };

    struct Declarator {
        const Node* type = nullptr;
        const Node* name = nullptr;
        std::uint32_t flags = 0;
    };

    Nesting descend();
    Node* make(Syntax kind, std::size_t first, Children children = {}, std::string_view text = {});

    // parsestatement.cpp
    const Node* statementOrInvalid(Context context);
    const Node* invalid(std::size_t first, const std::string& cause);
    const Node* statement(Context context = Context::Block);
    const Node* block();
    const Node* ifStatement();
    const Node* jump();
    const Node* loop();
    const Node* assembly();
    void endStatement();
    void fileItems(Children& items);
    std::string_view openedNameSpace(std::size_t brace);

    // parseexpression.cpp
    const Node* expression();
    const Node* assignment();
    const Node* binary(int lowest);
    std::string_view peekOperator(std::size_t& length) const;
    const Node* unary();
    const Node* postfix();
    const Node* primary();
    const Node* bracketed();
    const Node* lambda();
    const Node* list();
    const Node* typeOrExpression();
    Node* name(bool isType = false);
    std::string_view operatorName();

    // parselaunch.cpp
    const Node* launchedKernel(const Node& written) const;
    const Node* chevronLaunch(std::size_t first, const Node& kernel);
    const Node* launchByCall(std::size_t first, const Node& callee);

    // parsedeclaration.cpp
    const Node* declaration(Context context, const Node* templateHead = nullptr);
    const Node* templateDeclaration(Context context);
    const Node* usingDeclaration(const Node* templateHead);
    void noteUsing(std::size_t first);
    Node* variable(std::size_t first, Specifiers specifiers, const Declarator& declarator);
    Node* function(std::size_t first, const Specifiers& specifiers, const Declarator& declarator);
    bool opensParameters(Context context) const;
    const Node* parameters();
    const Node* parameter();

    // parsetype.cpp
    bool attribute(Specifiers& specifiers);
    Specifiers specifiers(const Node* templateHead = nullptr);
    const Node* asVector(const Node* element, Specifiers& specifiers);
    bool startsConstructor() const;
    const Node* basicType();
    const Node* structType(Specifiers& outer, const Node* templateHead);
    const Node* enumType(Specifiers& outer);
    Declarator declarator(const Specifiers& specifiers, bool named = true);
    const Node* extents(const Node* element);
    const Node* type();

    Lookahead m_names;
    int m_depth = 0;
    int m_invalid = 0;
    bool m_inAngles = false; ///< a `>` ends the expression
    std::string_view m_nameSpace;
    std::string_view m_structName;
};

} // namespace coalescope::cuda
