// Runs the directives. A macro that is a plain integer becomes a parameter, and its tokens carry that parameter's
// taint.

#include "model/frontends/cuda/preprocess/preprocessor.h"

#include "model/frontends/cuda/preprocess/includes.h"
#include "model/frontends/cuda/syntax/lexer.h"
#include "model/frontends/cuda/syntax/literal.h"
#include "model/frontends/cuda/syntax/parse.h"
#include "model/program/ir/limits.h"
#include "model/text/wording.h"
#include "model/text/words.h"

#include <fmt/format.h>

#include <utility>

namespace coalescope::cuda {
namespace {

bool startsDirective(const Token& token)
{
    return token.startsLine && token.is("#");
}

Token endAfter(const Token& token)
{
    Token end;
    end.span = token.span;
    return end;
}

} // namespace

Preprocessor::Preprocessor(Unit& unit, Parameters& parameters, const Architecture& gpu, const SourceContext& context,
                           std::vector<Diagnostic>& warnings)
    : m_unit(unit)
    , m_parameters(parameters)
    , m_warnings(warnings)
    , m_macros(unit)
    , m_headers(context.headers)
{
    const auto predefine = [&](std::string_view name, int value) {
        m_macros.define(name, {.body = tokenizeAs(unit, std::to_string(value), {})});
    };
    predefine("__cplusplus", 201703);
    // The host is taken to be Linux, as it is for the sizes of types.
    predefine("__linux__", 1);
    predefine("__GNUC__", 12);
    if (gpu.cudaArch) {
        predefine("__CUDA_ARCH__", gpu.cudaArch);
        predefine("__CUDACC__", 1);
        predefine("__NVCC__", 1);
        predefine("__CUDACC_VER_MAJOR__", 13);
        predefine("CUDART_VERSION", 13000);
        predefine("CUDA_VERSION", 13000);
    } else {
        for (const char* name : {"__HIPCC__", "__HIP_DEVICE_COMPILE__", "__HIP_PLATFORM_AMD__"})
            predefine(name, 1);
        predefine("__AMDGCN_WAVEFRONT_SIZE", gpu.warpSize);
        predefine("__AMDGCN_WAVEFRONT_SIZE__", gpu.warpSize);
        predefine(unit.keep("__" + gpu.id + "__"), 1);
    }
    for (const auto& [name, value] : context.defines) {
        Macro macro{.body = tokenizeAs(unit, value, {})};
        macro.taint = m_parameters.given(name) ? 0 : offer(unit.keep(name), macro.body);
        if (!m_parameters.given(name))
            m_macros.define(unit.keep(name), std::move(macro));
    }
}

std::vector<Token> Preprocessor::run(Span part)
{
    std::vector<Token> output;
    const Token end = readFile(part, {}, output);
    output.push_back(end);
    warnOfMissingHeaders();
    return output;
}

Token Preprocessor::readFile(Span part, const std::string& key, std::vector<Token>& output)
{
    std::vector<Token> tokens = tokenize(m_unit, part);
    defineGiven(tokens);
    const std::size_t openConditions = m_conditions.size();
    // A macro's arguments may span a conditional, so text waits until a directive changes the macros.
    std::vector<Token> waiting;
    const auto last = tokens.end() - 1;
    for (auto at = tokens.begin(); at != last;) {
        if (!startsDirective(*at)) {
            if (active()) {
                at->unroll = std::exchange(m_unroll, 0);
                waiting.push_back(*at);
            }
            ++at;
            continue;
        }
        const auto end = std::find_if(at + 1, last, [](const Token& token) { return token.startsLine; });
        if (end - at > 1 && isOneOf(at[1].text, "define undef include") && active())
            m_macros.expand(std::exchange(waiting, {}), output);
        if (end - at > 2 && at[1].is("include") && active())
            include({at + 2, end}, key, output);
        else if (end - at > 1)
            directive({at + 1, end});
        at = end;
    }
    if (m_conditions.size() > openConditions)
        m_unit.fail(m_conditions.back().span, "this conditional has no #endif");
    m_macros.expand(waiting, output);
    return tokens.back();
}

void Preprocessor::include(Line line, const std::string& includer, std::vector<Token>& output)
{
    const Span written = line.front().span.joined(line.back().span);
    const std::optional<Include> named = includeNamedBy(m_unit.source->text(written));
    if (!named)
        return;
    auto header = named->isQuoted ? m_headers.find(keyBeside(includer, named->name)) : m_headers.end();
    if (header == m_headers.end())
        header = m_headers.find(named->name);

    if (header == m_headers.end()) {
        if (named->isQuoted && !isOfToolkit(named->name))
            m_missing.emplace_back(named->name, written);
        return;
    }
    const auto& [key, text] = *header;
    if (!m_closed.insert(key).second)
        return;
    m_includedBytes += text.size() + 1;
    if (m_closed.size() > limits::headers)
        m_unit.exceed(written, fmt::format("the source has more than the limit of {} headers", limits::headers));
    if (m_includedBytes > limits::includedBytes)
        m_unit.exceed(
            written,
            fmt::format("the headers are included for more than the limit of {}", byteSize(limits::includedBytes)));
    if (!m_headerParts.contains(key))
        m_headerParts[key] = m_unit.source->add(text, key);
    readFile(m_headerParts[key], key, output);
    if (!holdsText(text, "pragma once"))
        m_closed.erase(key);
}

void Preprocessor::noteUndefined(const Token& name)
{
    // Names with an underscore in front are the compiler's.
    if (!m_missing.empty() && !name.text.starts_with('_') && !m_macros.isDefined(name.text))
        m_doubted.try_emplace(name.text, name.span);
}

void Preprocessor::warnOfMissingHeaders()
{
    for (const auto& [name, span] : m_missing)
        addWarning(m_warnings,
                   {Diagnostic::Kind::Remark,
                    fmt::format("the header {} was not read", inQuotes(name)),
                    m_unit.source->place(span),
                    {name}});
    // One line is enough to say it, however many names there are.
    if (const auto first
        = std::min_element(m_doubted.begin(), m_doubted.end(), [](auto& a, auto& b) { return a.second < b.second; });
        first != m_doubted.end()) {
        addWarning(m_warnings,
                   {Diagnostic::Kind::Guessed,
                    fmt::format("{} is taken to be undefined, but {} was not read and may define it", first->first,
                                inQuotes(m_missing.front().first)),
                    m_unit.source->place(first->second),
                    {std::string(first->first)}});
    }
    m_missing.clear();
    m_doubted.clear();
}

/// Only a name that directives define or test becomes a macro: any other may be an argument or a constant.
void Preprocessor::defineGiven(const std::vector<Token>& tokens)
{
    std::string_view kind;
    for (std::size_t i = 2; i + 1 < tokens.size(); ++i) {
        const bool first = startsDirective(tokens[i - 2]) && !tokens[i - 1].startsLine;
        if (tokens[i].startsLine)
            kind = {};
        else if (first)
            kind = tokens[i - 1].text;
        const bool defined = first && kind == "define" && !(tokens[i + 1].is("(") && !tokens[i + 1].spaced);
        const std::string* value
            = defined || isOneOf(kind, "if ifdef ifndef elif") ? m_parameters.given(tokens[i].text) : nullptr;
        if (!value || !tokens[i].isWord())
            continue;
        Macro macro{.body = tokenizeAs(m_unit, *value, tokens[i].span)};
        macro.taint = offer(tokens[i].text, macro.body);
        if (!macro.taint) {
            macro.taint = m_parameters.add(
                {.name = std::string(tokens[i].text), .kind = Parameter::Kind::TemplateType, .typeName = *value});
            m_parameters.affect(macro.taint);
        }
        m_macros.define(tokens[i].text, std::move(macro));
    }
}

void Preprocessor::directive(Line line)
{
    const std::string_view name = line[0].text;
    if (isOneOf(name, "if ifdef ifndef elif else endif"))
        return conditional(line);
    if (!active() || line.size() < 2)
        return;
    if (name == "define") {
        define(line.subspan(1));
    } else if (name == "undef" && !m_parameters.given(line[1].text)) {
        m_macros.undefine(line[1].text);
    } else if (name == "pragma") {
        pragma(line.subspan(1));
    } else if (name == "error") {
        const Span span = line[0].span.joined(line.back().span);
        addWarning(m_warnings,
                   {Diagnostic::Kind::Remark, "the compiler would stop at #" + m_unit.source->label(span),
                    m_unit.source->place(span)});
    }
}

void Preprocessor::conditional(Line line)
{
    const std::string_view name = line[0].text;
    if (name.starts_with("if"))
        m_conditions.push_back({line[0].span, false, !active()});
    else if (m_conditions.empty())
        m_unit.fail(line[0].span, fmt::format("#{} has no #if before it", name));
    if (name == "endif")
        return m_conditions.pop_back();
    Condition& condition = m_conditions.back();
    for (const Token& token : line.subspan(1)) {
        if (!condition.taken && token.isWord() && !isOneOf(token.text, "defined true false and or not"))
            noteUndefined(token);
    }
    if (condition.taken || name == "else")
        condition.active = !condition.taken;
    else if (line.size() < 2)
        m_unit.fail(line[0].span, fmt::format("#{} needs a condition", name));
    else if (name.ends_with("def"))
        condition.active = isDefined(line[1].text) == (name == "ifdef");
    else
        condition.active = holds(line.subspan(1));
    condition.taken |= condition.active;
}

bool Preprocessor::isDefined(std::string_view name)
{
    if (m_parameters.given(name))
        m_parameters.affect(m_parameters.taintOf(name));
    return m_macros.isDefined(name);
}

bool Preprocessor::holds(Line line)
{
    const auto number = [](Token token, bool value) {
        token.kind = Token::Kind::Number;
        token.text = value ? "1" : "0";
        return token;
    };
    std::vector<Token> tested;
    for (std::size_t i = 0; i < line.size(); ++i) {
        const bool bracketed = i + 2 < line.size() && line[i + 1].is("(");
        if (line[i].is("defined") && i + 1 < line.size()) {
            tested.push_back(number(line[i], isDefined(line[i + (bracketed ? 2 : 1)].text)));
            i += bracketed ? 3 : 1;
        } else if (line[i].isWord() && bracketed && !m_macros.isDefined(line[i].text)) {
            // __has_include(…), or a macro of a header.
            tested.push_back(number(line[i], false));
            for (int depth = 0; i + 1 < line.size() && (depth > 0 || !line[i].is(")")); ++i)
                depth += line[i + 1].is("(") - line[i + 1].is(")");
        } else {
            tested.push_back(line[i]);
        }
    }
    std::vector<Token> expanded;
    m_macros.expand(tested, expanded);
    for (Token& token : expanded) {
        m_parameters.affect(token.taint);
        if (!token.isWord() || isOneOf(token.text, "and or not"))
            continue;
        if (!token.text.starts_with("_") && !isOneOf(token.text, "true false"))
            m_parameters.affect(m_parameters.add({std::string(token.text), Parameter::Kind::Macro}));
        token = number(token, token.is("true"));
    }
    expanded.push_back(endAfter(line.back()));
    const auto value = literalValue(m_unit, *parseExpression(m_unit, expanded));
    if (!value)
        m_unit.fail(line[0].span.joined(line.back().span), "this condition is not an integer constant");
    return *value != 0;
}

void Preprocessor::define(Line line)
{
    const std::string_view name = line[0].text;
    Macro macro;
    std::size_t at = 1;
    macro.isFunction = line.size() > 1 && line[1].is("(") && !line[1].spaced;
    if (macro.isFunction) {
        for (at = 2; at < line.size() && !line[at].is(")"); ++at) {
            macro.isVariadic |= line[at].is("...");
            if (line[at].isWord() || (line[at].is("...") && !line[at - 1].isWord()))
                macro.parameters.push_back(line[at].isWord() ? line[at].text : "__VA_ARGS__");
        }
        if (macro.parameters.size() > limits::macroParameters)
            m_unit.exceed(line[0].span,
                          fmt::format("this macro has more than the limit of {} parameters", limits::macroParameters));
        if (at++ == line.size())
            m_unit.fail(line[0].span, "the parameters of this macro are never closed");
    } else if (m_parameters.given(name)) {
        return;
    }
    // An include guard.
    if (line.size() == 1)
        m_doubted.erase(name);
    // Headers define the qualifiers away for host compilers.
    if (isOneOf(name, "__global__ __device__ __shared__ __constant__"))
        return;
    macro.body.assign(line.begin() + static_cast<std::ptrdiff_t>(at), line.end());
    if (!macro.isFunction)
        macro.taint = offer(name, macro.body);
    m_macros.define(name, std::move(macro));
}

/// Makes a macro a parameter if it is an integer of its own. One that follows from other macros should go on following.
Taint Preprocessor::offer(std::string_view name, const std::vector<Token>& body)
{
    const auto isLiteral = [](const Token& token) {
        return token.kind == Token::Kind::Number || token.kind == Token::Kind::Mark || token.is("true")
            || token.is("false");
    };
    if (body.empty() || !std::all_of(body.begin(), body.end(), isLiteral))
        return 0;
    std::vector<Token> tokens = body;
    tokens.push_back(endAfter(body.back()));
    std::optional<std::int64_t> value;
    try {
        value = literalValue(m_unit, *parseExpression(m_unit, tokens));
    } catch (const InputError&) {
        return 0;
    }
    return value ? m_parameters.add({std::string(name), Parameter::Kind::Macro, *value}) : 0;
}

void Preprocessor::pragma(Line line)
{
    if (line[0].is("pack")) {
        addWarning(m_warnings,
                   {Diagnostic::Kind::Guessed, "#pragma pack is not applied; use __attribute__((packed))",
                    m_unit.source->place(line[0].span)});
    } else if (line[0].is("nounroll")) {
        m_unroll = 1;
    } else if (line[0].is("unroll")) {
        constexpr std::int64_t wholly = UINT16_MAX;
        std::vector<Token> count;
        m_macros.expand(line.subspan(1), count);
        std::erase_if(count, [](const Token& token) { return token.is("(") || token.is(")"); });
        const std::int64_t value = count.size() == 1 ? parseInteger(count[0].text).value_or(wholly) : wholly;
        m_unroll = static_cast<std::uint16_t>(std::clamp<std::int64_t>(value, 0, UINT16_MAX));
    }
}

} // namespace coalescope::cuda
