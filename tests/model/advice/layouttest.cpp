#include "model/advice/layout.h"
#include "tests/model/advice/inputs.h"

#include <random>

namespace coalescope::test {

class LayoutTest : public QObject {
    Q_OBJECT

    using Structs = LayoutChange::Structs;

    static Rewrite changed(const UserInput& input, const LayoutChange& change)
    {
        return changeLayout(input, GpuChoice().resolve(), change);
    }

    static std::string sourceAfter(const UserInput& input, const LayoutChange& change)
    {
        return changed(input, change).input.source;
    }

    static QString refusalOf(const UserInput& input, const LayoutChange& change)
    {
        return refusal([&] { changed(input, change); });
    }

    static std::vector<Address> sharedAddresses(const UserInput& input)
    {
        std::vector<Address> addresses;
        prepareWorkload(input, {})->forEachRequest([&](const StreamedRequest& streamed) {
            for (int lane : Lanes(streamed.request.instruction.space == Space::Shared ? streamed.request.mask : 0))
                addresses.push_back(streamed.request.addresses[lane]);
            return true;
        });
        return addresses;
    }

    const LayoutChange m_padding{.array = "t", .padding = 1};
    const LayoutChange m_swizzle{.array = "t", .swizzle = {5, 0, 5}};
    const LayoutChange m_fields{.array = "p", .structs = Structs::Fields};

private slots:

    void noChangeLeavesTheInput()
    {
        const UserInput input = storedKernel("kernels/transpose_tiled.cu");
        QVERIFY(changed(input, {.array = "tile"}).input == input);
        VERIFY_CONTAINS(refusalOf(input, {.array = "tiles", .padding = 1}), "no array named");
        VERIFY_CONTAINS(refusalOf(input, {.array = "in", .padding = 1}), "not an array in shared memory");
    }

    void addressesAreThoseOfTheLayout()
    {
        std::mt19937 random(7);
        const auto below = [&](unsigned limit) { return static_cast<int>(random() % limit); };
        const std::vector<std::string> kernels{
            "__shared__ float t[2][16][32];\n  out[x] = t[y >> 4][y & 15][x] + t[x % 2][x / 2][y | 1];",
            "__shared__ float t[16][32];\n  out[x] = t[y / 2][x] + t[x < 16 ? x : 3][31 - y];",
            "__shared__ float t[16 * 32];\n  int at = y / 2 * 32 + x; out[x] = t[at] + *(t + x / 2 * 32 + y);"};
        for (std::size_t round = 0; round < 36; ++round) {
            const UserInput input = kernelAround(kernels[round % kernels.size()]);
            LayoutChange change{.array = "t", .padding = below(3), .transposed = below(2) == 1};
            change.swizzle = {below(3), below(3), 1 + below(5)};
            std::vector<Address> expected = sharedAddresses(input);
            for (Address& address : expected) {
                const Address plane = address / 4 / 512;
                const Address row = address / 4 / 32 % 16;
                const Address column = address / 4 % 32;
                address = 4
                    * change.swizzle.apply(change.transposed ? (plane * 32 + column) * (16 + change.padding) + row
                                                             : (plane * 16 + row) * (32 + change.padding) + column);
            }
            const UserInput after = changed(input, change).input;
            QVERIFY2(sharedAddresses(after) == expected, after.source.c_str());
        }
    }

    void paddingGoesThroughItsConstant()
    {
        const std::string use = " t[y][x] = 0; u[x][y] = t[x][y];";
        const Rewrite both = changed(kernelAround("__shared__ float t[32][PITCH], u[32][PITCH];" + use,
                                                  "constexpr int kPad = 8; // spare\n#define PITCH (32 + kPad)"),
                                     {.array = "t", .padding = -7});
        VERIFY_CONTAINS(both.input.source, "constexpr int kPad = 1; // spare\n");
        QCOMPARE(both.memoryBytes, -2 * 7 * 32 * 4);
        VERIFY_CONTAINS(sourceAfter(kernelAround("__shared__ float t[32][32 + 2], u[32][32];" + use),
                                    {.array = "t", .padding = -2}),
                        "t[32][32], u");

        // Here PAD is data too.
        const std::string kept
            = sourceAfter(kernelAround("__shared__ float t[32][32 + PAD]; t[x][y] = PAD;", "#define PAD 2"), m_padding);
        VERIFY_CONTAINS(kept, "#define PAD 2\n");
        VERIFY_CONTAINS(kept, "t[32][32 + PAD + 1]");

        UserInput onLaunchLine = storedKernel("kernels/transpose_tiled.cu");
        onLaunchLine.source.replace(onLaunchLine.source.find("n=256"), 0, "PAD=4 ");
        VERIFY_CONTAINS(sourceAfter(onLaunchLine, {.array = "tile", .padding = -3}), "PAD=1 n=256");
    }

    void formattingStays()
    {
        const UserInput input
            = kernelInput("__global__ void k(float* out) {\r\n\t__shared__ float t[32][32];  // t[a][b]\r\n"
                          "\tout[0] = t [ threadIdx.x /* row */ ][ 3 ];\r\n#if 0\r\n\tt[1][2] = 0;\r\n#endif\r\n}\r\n");
        QCOMPARE(asQString(sourceAfter(input, {.array = "t", .transposed = true})),
                 "__global__ void k(float* out) {\r\n\t__shared__ float t[32][32];  // t[a][b]\r\n"
                 "\tout[0] = t [ 3 /* row */ ][ threadIdx.x ];\r\n#if 0\r\n\tt[2][1] = 0;\r\n#endif\r\n}\r\n");
    }

    void macrosKeepTheirMeaning()
    {
        VERIFY_CONTAINS(
            sourceAfter(kernelAround("__shared__ float t[33][32]; out[0] = t[NEXT][y];", "#define NEXT x + 1"),
                        m_swizzle),
            "t[NEXT][y ^ ((NEXT) % 32)]");
        VERIFY_CONTAINS(
            refusalOf(kernelAround("__shared__ float t[32][32]; out[0] = AT(t, x, y);", "#define AT(a, i, j) a[i][j]"),
                      m_swizzle),
            "without all its subscripts");
        VERIFY_CONTAINS(
            refusalOf(kernelAround("__shared__ float t[32][32]; out[0] = T(x, y);",
                                   "#define T(i, j) t[i][j]\n__device__ float f(float t[][32]) { return T(1, 2); }"),
                      m_swizzle),
            "also used for another t");
    }

    void rowPointersAllowOnlyPadding()
    {
        const UserInput input = kernelAround("__shared__ float t[32][32]; float* row = t[x]; row[y] = 1;");
        VERIFY_CONTAINS(sourceAfter(input, m_padding), "t[32][32 + 1]");
        VERIFY_CONTAINS(refusalOf(input, m_swizzle), "without all its subscripts");
    }

    void unsafeTilesAreRefused()
    {
        const auto refused = [](const std::string& statements, const LayoutChange& change) {
            return refusalOf(kernelAround("__shared__ float t[32][32]; " + statements), change);
        };
        for (const LayoutChange& change : {m_padding, m_swizzle}) {
            VERIFY_CONTAINS(refused("float* all = &t[0][0]; all[y * 32 + x] = 1;", change), "other elements of t");
            VERIFY_CONTAINS(refused("t[0][y * 32 + x] = 1;", change), "other elements of t");
            VERIFY_CONTAINS(refused("float* p = &t[x][0]; p[index[y]] = 1;", change), "can be followed");
            VERIFY_CONTAINS(refused("float* p = &t[x][0]; if (blockIdx.x == 5) p[40] = t[x][y]; t[y][x] = 0;", change),
                            "sampled");
            VERIFY_CONTAINS(refused("library(&t[x][0], 32);", change), "passed to library");
            VERIFY_CONTAINS(refused("out[0] = t[x][y] + sizeof(t);", change), "size of t");
            VERIFY_CONTAINS(refused("*(float4*)&t[x][y % 8 * 4] = float4{};", change), "16-byte accesses");
        }
        VERIFY_CONTAINS(refused("t[x++][y] = 1;", m_swizzle), "side effects");
        VERIFY_CONTAINS(refused("t[x][y] = 1;", {.array = "t", .padding = -1}), "other elements of t");
        VERIFY_CONTAINS(refused("t[x][y] = 1;", {.array = "t", .padding = 1000}), "the limit is 48 KiB");
        VERIFY_CONTAINS(refused("t[x][y] = 1;", {.array = "t", .swizzle = {5, 6, 5}}), "would reach past");
        VERIFY_CONTAINS(
            refusalOf(kernelAround("extern __shared__ float t[]; extern __shared__ int u[]; t[x * 32] = u[y];"),
                      m_padding),
            "same memory");
    }

    void unknownSubscriptsAreFineWhereTheyAreDirect()
    {
        const UserInput input
            = kernelAround("__shared__ float t[32][32]; int r = index[x]; atomicAdd(&t[r][y], 1.0f); t[x][y] = 0;");
        VERIFY_CONTAINS(sourceAfter(input, m_swizzle), "atomicAdd(&t[r][y ^ (r % 32)], 1.0f)");
    }

    void structsAreSplitInEveryForm()
    {
        const UserInput input = kernelInput(R"(// launch: grid=2 block=64
typedef struct { double mass; short tag[2]; uchar2 colour; } Body;
__device__ double weigh(const Body& b) { return b.mass; }
__global__ void k(Body* p, const Body* q, double* out) {
  int i = blockIdx.x * 64 + threadIdx.x;
  p[i] = q[127 - i];
  p[i].tag[i & 1] += 1;
  atomicAdd(&p[i].mass, weigh(p[i]));
  out[i] = (p[i]).colour.y;
})");
        const Rewrite first = changed(input, m_fields);
        VERIFY_CONTAINS(
            first.input.source,
            "p->set(i, q[127 - i]);\n  p->tag[i & 1][i] += 1;\n  atomicAdd(&p->mass[i], weigh(p->get(i)));");
        VERIFY_CONTAINS(first.input.source, "P_COUNT = 128;");
        VERIFY_CONTAINS(first.notes.at(0), "The host must store p");
        QCOMPARE(first.memoryBytes, 14 - 16);
        const QString second
            = asQString(sourceAfter(first.input, {.array = "q", .structs = Structs::Tiles, .tileElements = 16}));
        VERIFY_CONTAINS(second, "p->set(i, q[(127 - i) / 16].get((127 - i) % 16));");
        QCOMPARE(second.count("struct BodyArrays"), 1);
    }

    void theLengthOfAFieldCoversTheLaunch()
    {
        const auto source = [](const std::string& launch, const std::string& statement) {
            return kernelInput("// launch: block=256 " + launch
                               + "\n__global__ void k(float3* p, int n) {\n"
                                 "  int i = blockIdx.x * 256 + threadIdx.x;\n  "
                               + statement + "\n}");
        };
        VERIFY_CONTAINS(sourceAfter(source("grid=100000 n=20000000", "if (i < n) p[i].x = 0;"), m_fields),
                        "P_COUNT = 20000000;");
        VERIFY_CONTAINS(sourceAfter(source("grid=2 n=9000000", "for (; i < n; i += 512) p[i].x = 0;"), m_fields),
                        "P_COUNT = 9000000;");
        VERIFY_CONTAINS(sourceAfter(source("grid=100000 n=3", "p[i].x = n;"), m_fields), "P_COUNT = 25600000;");
        VERIFY_CONTAINS(sourceAfter(source("grid=9 n=1000", "if (i < n) p[i].x = 0;"), m_fields), "P_COUNT = 1024;");
    }

    void unsafeStructsAreRefused()
    {
        const auto refused = [&](const std::string& statement, const std::string& members = "float a, b;") {
            return refusalOf(kernelInput("// launch: block=32\nstruct S { " + members
                                         + " };\n__device__ void grow(S& s) { s.a += 1; }\n"
                                           "__global__ void k(S* p, const int* index) { int i = threadIdx.x; "
                                         + statement + " }"),
                             m_fields);
        };
        VERIFY_CONTAINS(refused("((float*)p)[i] = 0;"), "without all its subscripts");
        VERIFY_CONTAINS(refused("float* f = &p[i].a; f[1] = 0;"), "fields beside it");
        VERIFY_CONTAINS(refused("S* s = &p[i]; s->a = 0;"), "in one piece");
        VERIFY_CONTAINS(refused("grow(p[i]);"), "in one piece");
        VERIFY_CONTAINS(refused("p[i].clear();", "float a, b; __device__ void clear() { a = 0; }"), "member function");
        VERIFY_CONTAINS(refused("p[i].a = 0;", "union { float a; int c; }; float b;"), "cannot be laid out anew");
        VERIFY_CONTAINS(refused("p[index[i]].a = 0;"), "length of p is not known");
    }

    void structsArePaddedAndAligned()
    {
        const Rewrite rewrite = changed(storedKernel("kernels/molecules_aos.cu"),
                                        {.array = "molecules", .structPadding = 4, .structAlignment = 16});
        VERIFY_CONTAINS(rewrite.input.source, "struct __align__(16) Molecule { float3 atom[2]; int padding[1]; };");
        QCOMPARE(rewrite.memoryBytes, 8);
        VERIFY_CONTAINS(sourceAfter(storedKernel("kernels/complex_pairs.cu"), {.array = "in", .structAlignment = 16}),
                        "struct __align__(16) Complex");
        const UserInput cast = kernelInput(
            "struct S { float a, b, c; };\n__global__ void k(S* p) { ((float*)p)[threadIdx.x] = p[0].a; }");
        VERIFY_CONTAINS(refusalOf(cast, {.array = "p", .structAlignment = 16}), "other elements of p");
    }

    void patternsChangeTheirIndexOrType()
    {
        const UserInput column = patternInput(Space::Shared, "threadIdx.x * 32 + 5");
        QCOMPARE(asQString(changed(column, {.array = "a", .padding = 1}).input.pattern.index),
                 "threadIdx.x * (32 + 1) + 5");
        QCOMPARE(totalsOf(changed(column, {.array = "a", .swizzle = {5, 0, 5}}).input).sum().conflicts(), 0U);
        const UserInput vectors = patternInput(Space::Global, "threadIdx.x", "float3");
        QCOMPARE(asQString(changed(vectors, {.array = "a", .structs = Structs::Fields}).input.pattern.type), "float");
        QCOMPARE(asQString(changed(vectors, {.array = "a", .structAlignment = 16}).input.pattern.type), "float4");
        QCOMPARE(asQString(changed(vectors, {.array = "a", .structs = Structs::Tiles}).input.pattern.index),
                 "threadIdx.x / 32 * 96 + threadIdx.x % 32");
    }
};

COALESCOPE_SUITE(LayoutTest)

} // namespace coalescope::test

#include "layouttest.moc"
