#include "model/compiler/order.h"

#include "model/compiler/messages.h"
#include "model/compiler/ptxcut.h"
#include "model/compiler/sourceedits.h"
#include "model/frontends/cuda/compile.h"
#include "model/frontends/cuda/preprocess/includes.h"
#include "model/frontends/ptx/compile.h"
#include "model/frontends/ptx/kernelchoice.h"
#include "model/frontends/ptx/lower/names.h"
#include "model/frontends/ptx/lower/signature.h"
#include "model/program/ir/launchline.h"
#include "model/support/paths.h"
#include "model/text/wording.h"
#include "model/text/words.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <utility>

namespace coalescope::compiler {

namespace {

constexpr std::string_view kernelProbe = "coalescope_kernel";

/// Compilers escape other letters in several ways.
std::string plainFileName(const std::string& path)
{
    std::string name = path.empty() || path == "-" ? "kernel.cu" : fileNameOf(path);
    std::ranges::replace_if(name, [](unsigned char c) { return !std::isalnum(c) && c != '.' && c != '-'; }, '_');
    return name;
}

/// A number must be cast where the parameter is a bool or an enum.
std::string templateArgument(std::string_view declaration, const std::string& name, const std::string& value)
{
    const std::string_view type = trimmed(declaration.substr(0, findWord(declaration, name)));
    return parseInteger(value) && !holdsText(type, "auto") ? fmt::format("({})({})", type, value) : value;
}

} // namespace

Order::Order(const UserInput& input, const Architecture& gpu)
    : m_input(input)
    , m_fileName(plainFileName(input.sourcePath))
    , m_source(input.source)
    , m_headers(input.kernelOptions.context.headers)
    , m_options(input.kernelOptions)
{
    takeFromSource(gpu);
    m_keepsAllKernels = m_options.kernelName.empty();
    findKernel();
    if (m_kernel)
        chooseInstance();
    writeValues();
}

void Order::takeFromSource(const Architecture& gpu)
{
    const ir::LaunchLine line = ir::launchLineOf(m_source);
    m_options.grid = m_options.grid ? m_options.grid : line.grid;
    m_options.block = m_options.block ? m_options.block : line.block;
    m_options.values.insert(line.values.begin(), line.values.end());

    Kernel own;
    try {
        own = compileKernel(m_source, m_input.kernelOptions, gpu);
    } catch (const InputError&) {
        // That is what a compiler is for. The launch is then asked for.
        return;
    }
    if (m_options.kernelName.empty())
        m_options.kernelName = own.name;
    const auto isGuess = [](const Parameter& parameter) {
        // An argument without a value is missed in the PTX too.
        return parameter.invented && parameter.affectsAddresses && parameter.kind != Parameter::Kind::Argument;
    };
    if (!own.launchInvented && std::ranges::none_of(own.parameters, isGuess)) {
        m_options.grid = own.grid;
        m_options.block = own.block;
        if (own.dynamicSharedBytes > 0)
            m_options.dynamicSharedBytes = own.dynamicSharedBytes;
    }
    for (const Parameter& parameter : own.parameters) {
        using enum Parameter::Kind;
        if (parameter.invented)
            continue;
        const std::string value = parameter.kind == TemplateType ? parameter.typeName : std::to_string(parameter.value);
        if (parameter.kind != Macro && parameter.kind != Constant && parameter.kind != FreeName
            && (parameter.kind != PointerOffset || parameter.value != 0))
            m_fromSource[parameter.name] = value;
    }
}

void Order::findKernel()
{
    std::vector<std::string_view> texts{m_source};
    for (const auto& header : m_headers)
        texts.emplace_back(header.second);
    int namesakes = 0;
    for (const std::string_view text : texts) {
        for (const FunctionOutline& function : functionsOf(text)) {
            if (function.isKernel() && m_options.kernelName.empty())
                m_options.kernelName = function.name();
            if (function.isKernel() && function.name() == ptx::plainNameOf(m_options.kernelName) && namesakes++ == 0)
                m_kernel = function;
        }
    }
    if (!m_kernel)
        return;
    for (const ptx::SourceParameter& parameter : ptx::signatureIn(m_kernel->head, m_kernel->name())) {
        m_arguments.push_back(parameter.name);
        // Our front end lists only the whole part of a real number.
        const auto isOfType
            = [&](const char* type) { return findWord(m_kernel->head, type + parameter.name) != std::string::npos; };
        if (const auto value = m_fromSource.find(parameter.name);
            value != m_fromSource.end() && !isOfType("float ") && !isOfType("double "))
            m_options.values.insert(*value);
    }
    // The address of an overloaded function cannot be taken, and each overload is in the PTX anyway.
    if (namesakes > 1 && m_kernel->templateParameters().empty())
        m_kernel.reset();
}

void Order::chooseInstance()
{
    const std::vector<std::string> declarations = m_kernel->templateParameters();
    if (declarations.empty() || holdsText(m_options.kernelName, "<")) {
        m_instance = m_options.kernelName.substr(0, m_options.kernelName.find('('));
        return;
    }
    std::vector<std::string> arguments;
    std::string given;
    for (const std::string& declaration : declarations) {
        const std::string name = ptx::declaredNameOf(declaration);
        const std::size_t equals = declaration.find('=');
        if (const auto value = m_options.values.extract(name)) {
            arguments.push_back(templateArgument(declaration, name, value.mapped()));
            given = name;
        } else if (m_fromSource.contains(name)) {
            arguments.push_back(templateArgument(declaration, name, m_fromSource[name]));
        } else if (equals != std::string::npos) {
            arguments.push_back(declaration.substr(equals + 1));
        } else if (!holdsText(declaration, "...") && m_unset.empty()) {
            m_unset = name;
        }
    }
    // Defaults at the end are left to the compiler, as they may name the parameters before them.
    while (m_unset.empty() && !arguments.empty()
           && declarations[arguments.size() - 1].ends_with('=' + arguments.back()))
        arguments.pop_back();
    if (m_unset.empty())
        m_instance = fmt::format("{}<{}>", m_kernel->name(), fmt::join(arguments, ", "));
    else if (!given.empty())
        throw InputError(fmt::format("the template parameter {} has a value, so {} needs one too", given, m_unset));
}

void Order::writeValues()
{
    for (const auto& [name, value] : std::map(m_options.values)) {
        const bool isArgument = std::ranges::count(m_arguments, name.substr(0, name.find_first_of(".+["))) > 0;
        if (isArgument && name.find_first_of(".[") != std::string::npos && !m_instance.empty())
            m_fields.push_back(name);
        if (isArgument || parseInteger(name.substr(0, name.find('+'))))
            continue;
        if (auto edited = withValue(m_source, name, value)) {
            m_source = std::move(*edited);
            m_options.values.erase(name);
            continue;
        }
        bool isUsed = findWord(m_source, name) != std::string::npos;
        for (const auto& [header, text] : m_headers) {
            if (withValue(text, name, value) && !holdsText(text, "#ifndef " + name))
                throw InputError(
                    fmt::format("{} is defined in {}, and must be changed there to be compiled", name, header));
            isUsed |= findWord(text, name) != std::string::npos;
        }
        // Whatever is left is taken for an argument, and the PTX reader says if there is none of that name.
        if (isUsed && !m_arguments.empty())
            m_options.context.defines.insert(m_options.values.extract(name));
    }
}

/// Variables whose values, in the PTX, are the kernel's mangled name and the offsets of fields plus one.
std::string Order::probes() const
{
    if (m_instance.empty())
        return {};
    std::string text = fmt::format("extern \"C\" {{ __device__ void* {} = (void*)&{}; }}\n", kernelProbe, m_instance);
    text += "template <int I, class F> struct CoalescopeNth;\n"
            "template <class A, class... R> struct CoalescopeNth<0, void (*)(A, R...)> { A value; };\n"
            "template <int I, class A, class... R>\n"
            "struct CoalescopeNth<I, void (*)(A, R...)> : CoalescopeNth<I - 1, void (*)(R...)> { };\n";
    for (std::size_t index = 0; const std::string& field : m_fields) {
        const std::size_t end = field.find_first_of(".[");
        text += fmt::format(
            "struct CoalescopeHolder{0} {{ decltype(CoalescopeNth<{1}, decltype(&{2})>::value) value; }};\n"
            "extern \"C\" {{ __device__ long long coalescope_field_{0} = "
            "1 + __builtin_offsetof(CoalescopeHolder{0}, value{3}); }}\n",
            index++, std::ranges::find(m_arguments, field.substr(0, end)) - m_arguments.begin(), m_instance,
            field.substr(end));
    }
    for (auto name = m_kernel->namespaces.rbegin(); name != m_kernel->namespaces.rend(); ++name)
        text = fmt::format("namespace {} {{\n{}}}\n", *name, text);
    return text;
}

std::string Order::text(std::string_view prelude) const
{
    std::string text(prelude);
    for (const auto& [name, value] : m_options.context.defines)
        text += fmt::format("#define {} {}\n", name, value);
    return fmt::format("{}#line 1 \"{}\"\n{}\n\n#line 1 \"the chosen kernel\"\n{}", text, m_fileName, m_source,
                       probes());
}

bool Order::doWithout(const std::string& header)
{
    constexpr std::size_t mostMissing = 32;
    constexpr const char* standIn = "#include <assert.h>\n#include <stdint.h>\n#include <stdio.h>\n";
    if (m_missing.size() == mostMissing || !m_headers.emplace(header, standIn).second)
        return false;
    m_missing.push_back(header);
    m_source = withoutHostCode(m_source);
    return true;
}

bool Order::avoid(const std::vector<Diagnostic>& errors)
{
    if (const std::string missing = errors.empty() ? std::string() : missingHeaderOf(errors.back()); !missing.empty())
        return doWithout(missing);
    // Without a chosen instance, it is the host code that makes the kernel.
    if (!m_unset.empty())
        return false;
    bool isChanged = false;
    for (const Diagnostic& error : errors) {
        const std::string name = fileNameOf(error.place.file);
        isChanged |= name == m_fileName && withoutHostCode(m_source, error.place.line) != m_source;
        for (auto& [header, text] : m_headers) {
            if (fileNameOf(header) == name && std::exchange(text, withoutHostCode(text, error.place.line)) != text)
                isChanged = m_hasEditedHeaders = true;
        }
    }
    m_hadHostErrors |= isChanged;
    if (isChanged)
        m_source = withoutHostCode(m_source);
    return isChanged;
}

/// It is not the default, since its library takes names such as `lerp` that older code has for its own.
bool Order::needsCpp20() const
{
    const auto usesIt = [](const std::string& text) {
        const std::string code = codeOnly(text);
        return holdsAny(text, {"<concepts>", "<span>", "<bit>", "<ranges>", "<numbers>"})
            || std::ranges::any_of(wordsOf("concept requires consteval constinit"),
                                   [&](std::string_view word) { return findWord(code, word) != std::string::npos; });
    };
    return usesIt(m_source) || std::ranges::any_of(m_headers, usesIt, &Headers::value_type::second);
}

void Order::prepareForClang()
{
    m_isForClang = true;
    m_source = withoutHostCode(m_source);
}

/// A macro from a missing header cannot go unnoticed, unless the source only asks whether it is defined.
std::string Order::assumptions() const
{
    std::vector<std::string> ways;
    if (m_isForClang)
        ways.emplace_back("by clang, whose accesses may differ from nvcc's");
    if (!m_missing.empty())
        ways.push_back(fmt::format("without its host code and without {}, which {} not found", listed(m_missing),
                                   m_missing.size() == 1 ? "was" : "were"));
    else if (m_hadHostErrors)
        ways.emplace_back("without its host code, which has errors");
    const bool mayMatter = holdsText(m_source, "#if") && !std::ranges::all_of(m_missing, cuda::isOfToolkit);
    return ways.empty() ? ""
                        : fmt::format("{} it was compiled {}\n", mayMatter ? ptx::guessMark : ptx::remarkMark,
                                      fmt::join(ways, ", and "));
}

UserInput Order::inputFrom(std::string ptx) const
{
    UserInput input = m_input;
    input.sourcePath.clear();
    KernelOptions& options = input.kernelOptions = m_options;
    options.kernelName.clear();
    options.context = {};

    for (std::size_t index = 0; const std::string& field : m_fields) {
        const auto offset = parseInteger(takeVariable(ptx, fmt::format("coalescope_field_{}", index++)));
        if (!offset)
            throw InputError(fmt::format("the compiler did not say where {} lies", field));
        options.values[fmt::format("{}+{}", field.substr(0, field.find_first_of(".[")), *offset - 1)]
            = options.values.extract(field).mapped();
    }
    const std::string mangled = takeVariable(ptx, kernelProbe);
    const std::string& wanted = m_options.kernelName;
    const std::string kept = withKernels(ptx, [&](std::string_view entry) {
        if (m_keepsAllKernels || !mangled.empty())
            return m_keepsAllKernels || entry == mangled;
        return entry == wanted || ptx::namesKernel(wanted, ptx::demangled(entry));
    });
    if (kept.empty() && !m_unset.empty())
        throw InputError(fmt::format(
            "{} is a template that the source never uses, so its parameters need values: set {}", wanted, m_unset));
    if (kept.empty())
        throw InputError(wanted.empty() ? "the source has no __global__ function, and a compiler needs a whole kernel"
                                        : fmt::format("the compiler made no kernel {}", inQuotes(wanted)));
    input.source = assumptions() + kept;
    if (m_keepsAllKernels)
        options.kernelName = mangled;

    for (const std::string& path : sourcePathsOfPtx(kept)) {
        const std::string name = fileNameOf(path);
        for (const auto& [header, text] : m_input.kernelOptions.context.headers) {
            if (fileNameOf(header) == name)
                options.context.headers[name] = text;
        }
        if (name == m_fileName)
            options.context.headers[name] = m_input.source;
    }
    return input;
}

} // namespace coalescope::compiler
