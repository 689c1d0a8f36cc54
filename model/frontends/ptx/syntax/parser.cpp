// Recursive descent over PTX. It knows the grammar of directives and operands, and no instruction, so that one from a
// newer version is read too.

#include "model/frontends/ptx/syntax/parser.h"

#include "model/frontends/ptx/syntax/declarations.h"
#include "model/text/wording.h"
#include "model/text/words.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <map>
#include <tuple>
#include <utility>

namespace coalescope::ptx {

namespace {

/// Compilers write a backslash in a path twice.
std::string pathIn(std::string_view quoted)
{
    std::string path(quoted.substr(1, quoted.size() - 2));
    for (std::size_t at = 0; (at = path.find("\\\\", at)) != std::string::npos;)
        path.replace(at, 2, "/");
    std::ranges::replace(path, '\\', '/');
    return path;
}

class Parser {
public:
    explicit Parser(std::string_view text)
        : m_tokens(text)
    {
    }

    Module module() &&
    {
        while (!m_tokens.isAtEnd())
            readTopLevel();
        return std::move(m_module);
    }

    Body inlineCode(std::span<const std::string> operandNames) &&
    {
        Body body;
        m_scopes.beginBody(body);
        for (const std::string& name : operandNames)
            m_scopes.declareRegister(name, ir::Scalar::I64);
        // One `asm` may open a brace that another closes.
        while (!m_tokens.isAtEnd()) {
            if (m_scopes.depth() > 2 || !m_tokens.accept("}"))
                readInBody(body);
        }
        m_scopes.endBody();
        return body;
    }

private:
    void readTopLevel()
    {
        const std::string_view word = m_tokens.peek().text;
        if (isOneOf(word, ".visible .extern .weak .common ;") || m_tokens.accept(".version")) {
            // The word itself, or the version's number.
            m_tokens.take();
        } else if (isOneOf(word, ".entry .func")) {
            readFunction();
        } else if (m_tokens.accept(".target")) {
            m_module.target = m_tokens.word("a target such as sm_90");
            m_tokens.skipLine();
        } else if (m_tokens.accept(".address_size")) {
            if (!m_tokens.accept("64"))
                m_tokens.failWanting("an address size of 64");
        } else if (m_tokens.accept(".section")) {
            while (!m_tokens.isAtEnd() && !m_tokens.isAt("}"))
                m_tokens.take();
            m_tokens.expect("}");
        } else if (isOneOf(word, ".pragma .alias")) {
            m_tokens.skipStatement();
        } else if (!acceptLineInformation()) {
            readDeclaration(m_tokens, m_scopes, m_module.variables, false);
            m_tokens.expect(";");
        }
    }

    bool acceptLineInformation()
    {
        if (m_tokens.accept(".file")) {
            const std::int64_t number = m_tokens.integer();
            if (m_tokens.peek().kind != Token::Kind::String)
                m_tokens.failWanting("a file's name in quotes");
            std::string& path = m_module.files[number] = pathIn(m_tokens.take().text);
            // Clang may give the folder and the name apart.
            if (m_tokens.continuesLine() && m_tokens.peek().kind == Token::Kind::String)
                path += '/' + pathIn(m_tokens.take().text);
            m_tokens.skipLine();
            return true;
        }
        if (!m_tokens.accept(".loc"))
            return false;
        Origin origin = readLocation();
        while (m_tokens.continuesLine() && !m_tokens.isAt("inlined_at"))
            m_tokens.take();
        if (m_tokens.accept("inlined_at"))
            origin.caller = indexOfCaller(readLocation());
        const std::string_view comment = m_tokens.skipLine();
        if (const std::size_t call = comment.rfind("@[ "); call != std::string_view::npos)
            origin.callerComment = comment.substr(call + 3, comment.find(" ]", call) - call - 3);
        // Line 0 marks code that the compiler has moved, which is best left with what is around it.
        if (origin.line > 0)
            m_origin = m_latestAt[{origin.file, origin.line, origin.column}] = add(origin);
        return true;
    }

    Origin readLocation()
    {
        const std::int64_t file = m_tokens.integer();
        const std::int64_t line = m_tokens.integer();
        return {file, std::clamp<std::int64_t>(line, 0, INT32_MAX),
                static_cast<int>(std::clamp<std::int64_t>(m_tokens.integer(), 0, INT32_MAX))};
    }

    /// `inlined_at` names an earlier `.loc`, which may have been inlined itself.
    int indexOfCaller(const Origin& call)
    {
        const auto found = m_latestAt.find({call.file, call.line, call.column});
        return found == m_latestAt.end() ? add(call) : found->second;
    }

    int add(const Origin& origin)
    {
        m_module.origins.push_back(origin);
        return static_cast<int>(m_module.origins.size()) - 1;
    }

    std::vector<Term> readParameters()
    {
        std::vector<Term> parameters;
        if (!m_tokens.accept("(") || m_tokens.accept(")"))
            return parameters;
        do {
            for (const Term& name : readDeclaration(m_tokens, m_scopes, m_module.variables, true))
                parameters.push_back(name);
            if (parameters.size() > limits::operands)
                m_tokens.exceed(fmt::format("a function may have at most {} parameters", grouped(limits::operands)));
        } while (m_tokens.accept(","));
        m_tokens.expect(")");
        return parameters;
    }

    void readFunction()
    {
        Function function{.isEntry = m_tokens.isAt(".entry"), .line = m_tokens.take().line};
        m_scopes.beginBody(function.body);
        function.results = readParameters();
        function.name = m_tokens.word("the function's name");
        function.parameters = readParameters();
        while (m_tokens.peek().isDirective()) {
            if (m_tokens.isAt(".pragma")) {
                m_tokens.skipStatement();
                continue;
            }
            std::vector<std::int64_t>& numbers = function.directives[m_tokens.take().text];
            while (m_tokens.peek().kind == Token::Kind::Number || m_tokens.accept(","))
                numbers.push_back(m_tokens.integer());
        }
        const bool hasBody = !m_tokens.accept(";");
        if (hasBody)
            m_tokens.expect("{");
        m_origin = -1;
        while (hasBody && (m_scopes.depth() > 2 || !m_tokens.accept("}"))) {
            readInBody(function.body);
            function.origin = function.origin < 0 ? m_origin : function.origin;
        }
        m_scopes.endBody();
        if (hasBody)
            m_module.functions.push_back(std::move(function));
    }

    void readInBody(Body& body)
    {
        if (m_tokens.accept("{")) {
            if (m_scopes.depth() > limits::nesting)
                m_tokens.exceed(fmt::format("braces are nested deeper than the limit of {}", limits::nesting));
            m_scopes.open();
        } else if (m_tokens.accept("}")) {
            m_scopes.close();
        } else if (isAtDeclaration(m_tokens)) {
            readDeclaration(m_tokens, m_scopes, m_module.variables, false);
            m_tokens.expect(";");
        } else if (m_tokens.accept(".pragma")) {
            if (m_tokens.isAt("\"nounroll\""))
                addStatement(body, {.opcode = "nounroll", .line = m_tokens.peek().line});
            m_tokens.skipStatement();
        } else if (!m_tokens.accept(";") && !acceptLineInformation()) {
            readStatement(body);
        }
    }

    void addStatement(Body& body, Statement statement)
    {
        if (body.statements.size() >= limits::statements)
            m_tokens.exceed(
                fmt::format("this function is longer than the limit of {} instructions", grouped(limits::statements)));
        statement.origin = m_origin;
        m_scopes.noteStatement();
        body.statements.push_back(std::move(statement));
    }

    void readLabelled(std::string_view name)
    {
        if (m_tokens.accept(".branchtargets")) {
            std::vector<std::string_view> labels;
            do
                labels.push_back(m_tokens.word("a label"));
            while (m_tokens.accept(","));
            m_scopes.declareTable(name, std::move(labels));
        } else if (isOneOf(m_tokens.peek().text, ".callprototype .calltargets")) {
            m_tokens.skipStatement();
        } else {
            m_scopes.declareLabel(name);
        }
    }

    void readStatement(Body& body)
    {
        const Token first = m_tokens.peek();
        Statement statement;
        if (m_tokens.accept("@"))
            statement.guard = readPrimary();
        statement.line = m_tokens.peek().line;
        statement.column = m_tokens.peek().column;
        statement.opcode = m_tokens.word(m_tokens.isAtEnd() ? "'}'" : "an instruction");
        if (m_tokens.accept(":"))
            return readLabelled(statement.opcode);
        if (!m_tokens.isAt(";") && !m_tokens.isAtEnd())
            statement.operands = readOperands(0);
        statement.text = m_tokens.textFrom(first);
        if (!m_tokens.isAtEnd())
            m_tokens.expect(";");
        if (!statement.results().empty() && statement.name() != "call")
            declareResults(statement.operands.front());
        addStatement(body, std::move(statement));
    }

    void declareResults(Term& result)
    {
        if (result.is(Term::Kind::Name) && result.text != "_")
            result = m_scopes.declareInBody(result.text);
        for (Term& part : result.parts)
            declareResults(part);
    }

    std::vector<Term> readOperands(int depth)
    {
        if (depth > 2)
            m_tokens.failWanting("an operand without brackets");
        std::vector<Term> operands;
        do {
            if (operands.size() >= limits::operands)
                m_tokens.exceed(fmt::format("a list may have at most {} operands", grouped(limits::operands)));
            operands.push_back(readOperand(depth));
        } while (m_tokens.accept(","));
        return operands;
    }

    Term readOperand(int depth)
    {
        const Token first = m_tokens.peek();
        Term term;
        if (m_tokens.accept("[")) {
            // What follows a comma belongs to a texture or a tensor, and is no part of the address.
            const std::vector<Term> inside = readOperands(depth + 1);
            term = {.kind = Term::Kind::Address, .parts = {inside.front()}};
            m_tokens.expect("]");
        } else if (m_tokens.accept("{") || m_tokens.accept("(")) {
            const std::string_view closer = first.text == "{" ? "}" : ")";
            term = {.kind = Term::Kind::List,
                    .parts = m_tokens.isAt(closer) ? std::vector<Term>() : readOperands(depth + 1)};
            m_tokens.expect(closer);
        } else {
            term = readSum();
        }
        if (m_tokens.accept("|")) {
            const std::span<const Term> before = term.members();
            term = {.kind = Term::Kind::List, .parts = {before.begin(), before.end()}};
            term.parts.push_back(readPrimary());
        }
        term.text = m_tokens.textFrom(first);
        return term;
    }

    Term readSum()
    {
        Term sum{.kind = Term::Kind::Sum, .parts = {readPrimary()}};
        while (sum.parts.size() < limits::operands && (m_tokens.isAt("-") || m_tokens.accept("+")))
            sum.parts.push_back(readPrimary());
        return sum.parts.size() == 1 ? sum.parts.front() : sum;
    }

    Term readPrimary()
    {
        const bool isNegative = m_tokens.accept("-");
        if (isNegative || m_tokens.peek().kind == Token::Kind::Number)
            return readNumber(m_tokens, isNegative);
        const bool isNegated = m_tokens.accept("!");
        Term term = m_scopes.find(m_tokens.word("an operand"));
        term.isNegated = isNegated;
        return term;
    }

    Tokens m_tokens;
    NameScopes m_scopes;
    Module m_module;
    int m_origin = -1;
    std::map<std::tuple<std::int64_t, std::int64_t, int>, int> m_latestAt;
};

} // namespace

Module parseModule(std::string_view text)
{
    if (text.size() > limits::textBytes)
        throw LimitError(fmt::format("the PTX is longer than the limit of {}", byteSize(limits::textBytes)));
    return Parser(text).module();
}

Body parseInline(std::string_view code, std::span<const std::string> operandNames)
{
    return Parser(code).inlineCode(operandNames);
}

bool isPtx(std::string_view text)
{
    try {
        return isOneOf(
            Tokens(text).peek().text,
            ".version .target .address_size .visible .entry .func .extern .weak .global .shared .const .file");
    } catch (const InputError&) {
        return false;
    }
}

} // namespace coalescope::ptx
