#include "tests/model/kernel/kernels.h"

namespace coalescope::test {

/// Sources as people paste them, and the parameters and launch that come out.
class KernelInputTest : public QObject {
    Q_OBJECT

    static std::string pasted(const std::string& file)
    {
        return fileText(sourcePath("tests/model/kernel/pasted/" + file));
    }

private slots:
    void aWholeProgramGivesItsLaunch()
    {
        const Counted counted(pasted("program.cu"));
        QCOMPARE(counted.kernel.name, "mirror");
        QVERIFY((counted.kernel.grid == Dim3{8, 4} && counted.kernel.block == Dim3{32, 16}));
        QCOMPARE(counted.warnings(),
                 "the kernel mirror is analysed; the source also has clear\n"
                 "line 27, column 5: mirror may be launched more than once; only its first launch is counted\n");
        QCOMPARE(counted.parameters(), "EDGE=32 across=256 down=128 to=4 width=256");
        QCOMPARE(counted.total(Space::Global, Operation::Store).sectors, 8U * 4 * 32 * 5);

        const Counted changed(pasted("program.cu"), {.values = {{"EDGE", "16"}, {"down", "32"}}});
        QVERIFY((changed.kernel.grid == Dim3{16, 2} && changed.kernel.block == Dim3{16, 8}));
        const Counted other(pasted("program.cu"), {.kernelName = "clear"});
        QVERIFY(other.kernel.launchInvented);
        VERIFY_CONTAINS(other.warnings(), "inexact the launch is not given");
        VERIFY_CONTAINS(refusal([] { Counted(pasted("program.cu"), {.kernelName = "k"}); }),
                        "the source has clear and mirror");
    }

    void aLauncherGivesTemplateArgumentsAndInventedSizes()
    {
        const Counted counted(pasted("extension.cu"));
        QCOMPARE(counted.parameters(), "Items=2 count=1024? n=1024 scalar_t=float? threads=128");
        QVERIFY(counted.kernel.grid == Dim3{4});
        const Counted set(pasted("extension.cu"), {.values = {{"count", "512"}, {"scalar_t", "double"}}});
        QCOMPARE(set.warnings(), "");
        QCOMPARE(set.total(Space::Global, Operation::Load).bytesRequested, 512U * 8);
    }

    void theFieldsOfAStructArgumentAreParameters()
    {
        const Counted counted("struct Matrix { int width; float* elements; };"
                              "__device__ float& at(Matrix m, int r, int c) { return m.elements[r * m.width + c]; }"
                              "__global__ void k(const Matrix a) { at(a, threadIdx.x, 0) = 0; }",
                              {.block = Dim3{32}, .values = {{"a.width", "2"}}});
        QCOMPARE(counted.warnings(), "");
        QCOMPARE(counted.kernel.arrays.at(0).name, "a.elements");
        QCOMPARE(counted.total(Space::Global, Operation::Store).sectors, 8U);
    }

    void hipAndLooseLaunches()
    {
        const std::string kernel = "__global__ void k(float* a, float* b) { if (b) b[0] = 0; a[hipBlockIdx_x * "
                                   "warpSize + hipThreadIdx_x] = 0; }\n";
        const Counted hip(kernel
                              + "int main() { float* a; hipLaunchKernelGGL(k, dim3(3), dim3(64), 0, 0, a, nullptr); }",
                          {}, "gfx90a");
        QCOMPARE(hip.total(Space::Global, Operation::Store).requests, 3U);
        QCOMPARE(offsetOf(hip.kernel, requestsOfWarp(hip.kernel, 1).at(0), 63), 127 * 4);
        const Counted loose(kernel + "dim3 threads(8, 8); threads.z = 2;\nk << <6, threads >> >(d_a, d_b);");
        QVERIFY((loose.kernel.grid == Dim3{6} && loose.kernel.block == Dim3{8, 8, 2}));
        QCOMPARE(loose.warnings(), "line 1, column 45: b is taken to point to an array, and not to be null\n");
    }

    void aFragmentNeedsNoDeclarations()
    {
        const Counted counted(
            "i = blockIdx.x * blockDim.x + threadIdx.x;\nif (i < n) sum += in[i * stride];\n*(out + i) = sum;",
            {.grid = Dim3{2}, .block = Dim3{64}});
        QCOMPARE(counted.parameters(), "n=128? stride=1?");
        VERIFY_CONTAINS(counted.warnings(), "inexact line 2, column 19: in is not declared");
        QCOMPARE(counted.total(Space::Global, Operation::Store).sectors, 16U);

        const Counted members("p[threadIdx.x].x += p[threadIdx.x].speed;");
        VERIFY_CONTAINS(members.warnings(), "array of struct { float x, speed; }");
        QCOMPARE(members.total(Space::Global, Operation::Store).sectors, 8U);

        const Counted declared(
            "double* a; int step; __shared__ float s[N][N + 1];\ns[threadIdx.x][0] = a[threadIdx.x * step];",
            {.block = Dim3{32}, .values = {{"N", "32"}, {"step", "2"}}});
        QCOMPARE(declared.warnings(), "");
        QCOMPARE(declared.total(Space::Global, Operation::Load).sectors, 16U);
        QCOMPARE(declared.total(Space::Shared, Operation::Store).wavefronts, 1U);
    }

    void whatWebPagesDoIsUndone()
    {
        const Counted counted("\xEF\xBB\xBFHere's my kernel:\r\n```cuda\r\n__global__\xC2\xA0void k(float* a) {\r\n"
                              "  if (threadIdx.x &lt; 9) a[8 \xE2\x80\x93 threadIdx.x] = 0; printf(“it’s "
                              "done”);\r\n}\r\n```\r\nWhy is it slow?",
                              {.block = Dim3{32}});
        QCOMPARE(counted.warnings(), "");
        QVERIFY((counted.kernel.sites.at(0).place == Place{{}, 4, 27, 18}));
        QCOMPARE(counted.total(Space::Global, Operation::Store).sectors, 2U);
    }

    void valuesOverrideEveryKindOfName()
    {
        const std::string source
            = "#define A 1\n#define TWICE (2 * A)\n#ifdef FAST\n#define B 0\n#else\n#define B 7\n#endif\nconstexpr int "
              "c = 1;\n"
              "template <int D = 1, typename T = char> __global__ void k(T* p, int e, int unused, float f) {"
              "const int g = 1; p[TWICE + B + c + D + e + g + (int)(2 * f)] = 0; }";
        KernelOptions options{.block = Dim3{1}, .values = {{"e", "0"}, {"f", "0"}}};
        const auto offset = [&] {
            const Counted counted(source, options);
            const IssuedRequest issued = requestsOfWarp(counted.kernel).at(0);
            return counted.warnings().isEmpty() ? issued.request.addresses[0] - counted.kernel.arrays[0].origin : 0;
        };
        QCOMPARE(offset(), 12U);
        options.values = {{"A", "10"},  {"FAST", "1"}, {"c", "100"},   {"D", "0x100"}, {"e", "-1"},
                          {"f", "1.5"}, {"g", "2"},    {"T", "short"}, {"p", "6"}};
        QCOMPARE(offset(), 2U * (20 + 100 + 256 - 1 + 2 + 3) + 6);
        for (const Parameter& parameter : Counted(source, options).kernel.parameters)
            QCOMPARE(parameter.affectsAddresses, parameter.name != "unused");
        options.values = {{"h", "1"}};
        VERIFY_CONTAINS(Counted(source, options).kernel.unusedValue, "you can set");
        for (const auto& [name, value, message] : {std::tuple("e", "many", "not a whole number"),
                                                   {"e", "5000000000", "does not fit"},
                                                   {"T", "thing", "not a type"}}) {
            options.values = {{name, value}};
            VERIFY_CONTAINS(refusal(offset), message);
        }
    }

    void whatIsNotAKernelIsNeverPassedOverInSilence()
    {
        VERIFY_CONTAINS(refusal([] { Counted(" // nothing"); }), "no kernel and no memory access");
        VERIFY_CONTAINS(refusal([] { Counted("int f(int v) { return v; }\na[f(1) = 2;"); }), "line 2");
        VERIFY_CONTAINS(Counted(oneWarpKernel("if (t) x[t] = 1; }\nx[0] = 2;")).warnings(),
                        "inexact line 5, column 1: this stands outside");
        VERIFY_CONTAINS(Counted(oneWarpKernel("S s;", "struct S { *p; int v; };")).warnings(),
                        "a member of S is left out");
    }

    void aBrokenLaunchLineIsRefused()
    {
        VERIFY_CONTAINS(refusal([] { Counted("// launch: grid=0 block=32\na[0] = 1;"); }), "line 1:");
        VERIFY_CONTAINS(refusal([] { Counted("// launch: block=64,32\na[0] = 1;"); }), "too large");
        VERIFY_CONTAINS(refusal([] { Counted("__global__ void k(float* a, ) { a[0] = 1; }"); }),
                        "line 1, column 29: expected a parameter");
    }
};

COALESCOPE_SUITE(KernelInputTest)

} // namespace coalescope::test

#include "kernelinputtest.moc"
