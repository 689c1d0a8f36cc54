#include "model/compiler/messages.h"
#include "model/compiler/order.h"
#include "model/compiler/sourceedits.h"
#include "model/memory/catalog.h"
#include "tests/support/suites.h"

namespace coalescope::test {

/// What a compiler is given, and what is made of its messages. `compiledtest` runs a real one.
class OrderTest : public QObject {
    Q_OBJECT

    static std::string textFor(const std::string& source, const std::map<std::string, std::string>& values)
    {
        const UserInput input{.kind = InputKind::Kernel, .source = source, .kernelOptions = {.values = values}};
        return compiler::Order(input, architectureNamed("sm_90")).text({});
    }

private slots:
    void functionsAreFoundPastCommentsAndStrings()
    {
        const auto functions = compiler::functionsOf(
            "// void a() {\n#define OPEN {\nconst char* text = R\"(\"})\"; char c = '{'; int n = 1'000;\n"
            "struct __align__(16) S { void member() { } };\nnamespace outer { namespace {\n"
            "template <class T, int N = 4> __global__ void __launch_bounds__(256) k(T* x) { if (x) { } }\n"
            "} }\nextern \"C\" { int host() { return 0; } }");
        QCOMPARE(functions.size(), 2U);
        QCOMPARE(functions[0].name(), "k");
        QVERIFY(functions[0].isKernel() && functions[1].isForHostOnly());
        QCOMPARE(functions[0].namespaces, std::vector<std::string>{"outer"});
        QCOMPARE(functions[0].templateParameters().size(), 2U);
        QVERIFY(functions[1].namespaces.empty());
    }

    void aValueReplacesItsDefinitionAndMovesNoLine()
    {
        QCOMPARE(compiler::withValue("#define PAD (1 + \\\n 2)\nPAD", "PAD", "7").value(), "#define PAD 7\n\nPAD");
        QCOMPARE(compiler::withValue("constexpr int A = f(1, 2), B = A;", "A", "7").value(),
                 "constexpr int A = 7, B = A;");
        QCOMPARE(compiler::withValue("const int A = 64 >> 1;", "A", "7").value(), "const int A = 7;");
        QVERIFY(
            !compiler::withValue("// const int A = 1;\n#define A(x) x\nint A = 2; const bool b = A == 2;", "A", "7"));
    }

    void templateArgumentsComeFromTheUserAndThenFromTheLaunch()
    {
        const std::string kernel = "template <class T, int N> __global__ void k(T* x) { x[threadIdx.x * N] = 0; }\n";
        VERIFY_CONTAINS(textFor(kernel + "void f(double* x) { k<double, 3><<<1, 32>>>(x); }", {{"N", "5"}}),
                        "&k<double, (int)(5)>");
        VERIFY_CONTAINS(refusal([&] { textFor(kernel, {{"N", "5"}}); }), "T needs one too");
    }

    void errorsKeepTheirPlaces()
    {
        const auto errors
            = compiler::errorsIn("a.cu(12): error: identifier \"x\" is undefined\n  printf(\": error: no\");\n"
                                 "C:\\b c.h:3:10: fatal error: torch/all.h: No such file or directory\n"
                                 "a.cu:4:2: fatal error: 'q.h' file not found\n1 error detected\n");
        QCOMPARE(errors.size(), 3U);
        QCOMPARE(errors[0].text(), "a.cu:12: identifier \"x\" is undefined");
        QVERIFY((errors[1].place == Place{"C:\\b c.h", 3, 10}));
        QCOMPARE(compiler::missingHeaderOf(errors[0]), "");
        QCOMPARE(compiler::missingHeaderOf(errors[1]), "torch/all.h");
        QCOMPARE(compiler::missingHeaderOf(errors[2]), "q.h");
    }
};

COALESCOPE_SUITE(OrderTest)

} // namespace coalescope::test

#include "ordertest.moc"
