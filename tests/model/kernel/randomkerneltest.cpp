#include "tests/model/kernel/kernels.h"

#include <fmt/format.h>

#include <random>
#include <variant>

namespace coalescope::test {
namespace generated {

/// One thread, run on its own with the host's types.
struct Thread {
    using Number = std::variant<int, unsigned, long long, unsigned long long>;

    std::array<Number, 4> variables;
    std::array<int, 4> array{};
    std::vector<int> trips; ///< of the loops around; with the site, they tell which threads share a request
    std::map<std::pair<int, std::vector<int>>, std::int64_t> accesses;
    unsigned thread = 0;
    unsigned block = 0;
};

enum class Flow { Next, Break, Continue, Return };
using Number = Thread::Number;

/// Source text, and a function that does the same.
template <typename Result>
struct Piece {
    std::string text;
    std::function<Result(Thread&)> run;
};

template <typename T>
T as(const Number& number)
{
    return std::visit([](auto value) { return static_cast<T>(value); }, number);
}

constexpr std::array operators{"+", "-", "*", "&", "|", "^", "<", "<=", "==", ">"};

Number applied(std::size_t op, const Number& left, const Number& right)
{
    return std::visit(
        [&](auto x, auto y) -> Number {
            using T = decltype(x + y);
            using Bits = std::make_unsigned_t<T>;
            const auto a = static_cast<T>(x);
            const auto b = static_cast<T>(y);
            const std::array<Bits, 6> sums{Bits(a) + Bits(b), Bits(a) - Bits(b), Bits(a) * Bits(b),
                                           Bits(a & b),       Bits(a | b),       Bits(a ^ b)};
            const std::array<int, 4> tests{(a < b), (a <= b), (a == b), (a > b)};
            return op < sums.size() ? Number(static_cast<T>(sums[op])) : Number(tests[op - sums.size()]);
        },
        left, right);
}

class Generator {
public:
    Generator(unsigned seed, bool readsMemory)
        : m_random(seed)
        , m_readsMemory(readsMemory)
    {
    }

    Piece<Number> expression(int depth)
    {
        const int small = 1 + below(9);
        const int index = below(4);
        if (depth == 0) {
            switch (below(m_loops ? 7 : 6)) {
            case 0: return {std::to_string(small), [=](Thread&) { return small; }};
            case 1: return {"threadIdx.x", [](Thread& t) { return t.thread; }};
            case 2: return {"(int)blockIdx.x", [](Thread& t) { return static_cast<int>(t.block); }};
            case 6: return {fmt::format("i{}", m_loops), [](Thread& t) { return t.trips.back(); }};
            default:
                if (m_readsMemory && below(12) == 0)
                    return {"idx[0]", [](Thread&) { return 3; }};
                return {fmt::format("v{}", index), [=](Thread& t) { return t.variables[index]; }};
            }
        }
        const auto a = expression(depth - 1);
        const auto b = expression(below(depth));
        const auto changed = [&](const char* format, auto change) {
            return Piece<Number>{fmt::format(fmt::runtime(format), a.text, small), [=, run = a.run](Thread& t) {
                                     return std::visit([&](auto v) { return Number(change(v)); }, run(t));
                                 }};
        };
        switch (below(12)) {
        case 0: return changed("({} / {})", [=](auto v) { return v / static_cast<decltype(v)>(small); });
        case 1: return changed("({} % {})", [=](auto v) { return v % static_cast<decltype(v)>(small); });
        case 2: return changed("({} >> {})", [=](auto v) { return v >> small; });
        case 3: return changed("({} << 3 * {})", [=](auto v) { return v << 3 * small; });
        case 4: return changed("(+(char){})", [](auto v) { return +static_cast<signed char>(v); });
        case 5: return changed("(unsigned){}", [](auto v) { return static_cast<unsigned>(v); });
        case 6:
            return {fmt::format("r[{} & 3]", a.text),
                    [run = a.run](Thread& t) { return t.array[as<unsigned>(run(t)) & 3]; }};
        case 7:
            return {fmt::format("(+({} && !{}))", a.text, b.text),
                    [x = a.run, y = b.run](Thread& t) { return +(as<bool>(x(t)) && !as<bool>(y(t))); }};
        default:
            const auto op = static_cast<std::size_t>(below(operators.size()));
            return {fmt::format("({} {} {})", a.text, operators[op], b.text),
                    [op, x = a.run, y = b.run](Thread& t) { return applied(op, x(t), y(t)); }};
        }
    }

    Piece<Flow> block(int depth)
    {
        std::string text = "{ ";
        std::vector<std::function<Flow(Thread&)>> runs;
        for (int count = 1 + below(4); count > 0; --count) {
            const auto piece = statement(depth);
            text += piece.text + " ";
            runs.push_back(piece.run);
        }
        return {text + "}", [runs](Thread& t) {
                    Flow flow = Flow::Next;
                    for (std::size_t i = 0; i < runs.size() && flow == Flow::Next; ++i)
                        flow = runs[i](t);
                    return flow;
                }};
    }

private:
    int below(std::size_t limit) { return static_cast<int>(m_random() % limit); }

    Piece<Flow> statement(int depth)
    {
        const auto value = expression(below(3));
        const auto run = value.run;
        const int index = below(4);
        switch (below(depth ? 9 : 6)) {
        case 0:
        case 1:
            return {fmt::format("v{} = {};", index, value.text), [=](Thread& t) {
                        std::visit([number = run(t)](
                                       auto& variable) { variable = as<std::decay_t<decltype(variable)>>(number); },
                                   t.variables[index]);
                        return Flow::Next;
                    }};
        case 2:
            return {fmt::format("r[v{} & 3] = {};", index, value.text), [=](Thread& t) {
                        t.array[as<unsigned>(t.variables[index]) & 3] = as<int>(run(t));
                        return Flow::Next;
                    }};
        case 3:
        case 4:
            return {fmt::format("\nout[{}] = 0;", value.text), [=, site = m_sites++](Thread& t) {
                        t.accesses[{site, t.trips}] = as<std::int64_t>(run(t));
                        return Flow::Next;
                    }};
        case 5: {
            const auto leavesLoop = index % 2 ? Flow::Break : Flow::Continue;
            const auto flow = m_loops && index ? leavesLoop : Flow::Return;
            const char* loopWord = flow == Flow::Break ? "break" : "continue";
            const char* word = flow == Flow::Return ? "return" : loopWord;
            return {fmt::format("if ({} % 5 == 1) {};", value.text, word), [=](Thread& t) {
                        return std::visit([](auto v) { return v % 5 == 1; }, run(t)) ? flow : Flow::Next;
                    }};
        }
        case 6: {
            const auto then = block(depth - 1);
            const auto otherwise = block(depth - 1);
            return {fmt::format("if ({} & 1) {} else {}", value.text, then.text, otherwise.text),
                    [=](Thread& t) { return (as<unsigned>(run(t)) & 1 ? then : otherwise).run(t); }};
        }
        default: return loop(depth, index ? value : Piece<Number>{"3", [](Thread&) { return 3; }});
        }
    }

    Piece<Flow> loop(int depth, const Piece<Number>& limit)
    {
        const int level = ++m_loops;
        const auto body = block(depth - 1);
        --m_loops;
        return {
            fmt::format("for (int i{0} = 0, n{0} = {1} & 3; i{0} < n{0}; ++i{0}) {2}", level, limit.text, body.text),
            [=](Thread& t) {
                const int trips = as<int>(limit.run(t)) & 3;
                Flow flow = Flow::Next;
                for (t.trips.push_back(0); t.trips.back() < trips && flow != Flow::Break && flow != Flow::Return;
                     ++t.trips.back())
                    flow = body.run(t);
                t.trips.pop_back();
                return flow == Flow::Return ? flow : Flow::Next;
            }};
    }

    std::mt19937 m_random;
    bool m_readsMemory;
    int m_loops = 0;
    int m_sites = 0;
};

} // namespace generated

/// Random integer programs, run by a warp at a time and, independently, by one thread at a time.
class RandomKernelTest : public QObject {
    Q_OBJECT

    using Offsets = std::map<int, std::int64_t>; ///< by lane
    using BySite = std::map<int, std::vector<Offsets>>;

    static BySite byThreads(const generated::Piece<generated::Flow>& body, unsigned block, unsigned first, int lanes)
    {
        std::map<std::pair<int, std::vector<int>>, Offsets> requests;
        for (int lane = 0; lane < lanes; ++lane) {
            const unsigned index = first + static_cast<unsigned>(lane);
            generated::Thread thread{
                .variables = {static_cast<int>(index) - 9, 7U, index * 3LL, 5ULL}, .thread = index, .block = block};
            body.run(thread);
            for (const auto& [key, offset] : thread.accesses)
                requests[key][lane] = offset;
        }
        BySite sites;
        for (const auto& [key, offsets] : requests)
            sites[key.first].push_back(offsets);
        return sites;
    }

    /// Empty if the run was not exact.
    static std::optional<BySite> byWarp(const Kernel& kernel, unsigned block, int warp)
    {
        constexpr int firstLine = 5;
        BySite sites;
        const auto warnings = runWarp(kernel, block, warp, [&](const IssuedRequest& issued) {
            if (issued.request.instruction.operation == Operation::Store) {
                Offsets& offsets
                    = sites[static_cast<int>(kernel.sites[issued.site].place.line) - firstLine].emplace_back();
                for (int lane : Lanes(issued.request.mask))
                    offsets[lane] = offsetOf(kernel, issued, lane);
            }
            return true;
        });
        return warnings.empty() ? std::optional(sites) : std::nullopt;
    }

    static void compare(bool readsMemory, int& compared)
    {
        const unsigned seeds = std::max(qEnvironmentVariableIntValue("COALESCOPE_RANDOM_KERNELS"), 300);
        for (unsigned seed = 0; seed < seeds; ++seed) {
            const auto body = generated::Generator(seed, readsMemory).block(3);
            const std::string source = oneWarpKernel(
                "int v0 = t - 9, r[4] = {}; unsigned v1 = 7; long long v2 = 3 * t; size_t v3 = n;" + body.text);
            const Kernel kernel
                = compileKernel(source, {.grid = Dim3{3}, .block = Dim3{50}}, architectureNamed("sm_90"));
            for (int warp = 0; warp < 2; ++warp) {
                const auto ours = byWarp(kernel, seed % 3, warp);
                const int lanes = warp ? 18 : 32;
                QVERIFY2(ours ? *ours == byThreads(body, seed % 3, warp * 32, lanes) : readsMemory, source.c_str());
                compared += ours && !ours->empty();
            }
        }
    }

private slots:
    void aWarpDoesWhatItsThreadsWould()
    {
        int compared = 0;
        compare(false, compared);
        QVERIFY(compared > 300);
    }

    void withUnknownValuesAnExactResultIsRight()
    {
        int compared = 0;
        compare(true, compared);
        QVERIFY(compared > 100);
    }
};

COALESCOPE_SUITE(RandomKernelTest)

} // namespace coalescope::test

#include "randomkerneltest.moc"
