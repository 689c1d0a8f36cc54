// Each case is C++ that gives a number for thread `t`. LanguageTest has the host's compiler and ours both run it.
// DECLARE holds what stands at file scope. `n` is 5, which our compiler sees as a kernel argument.

// clang-format off
DECLARE(
    enum Colour { Red, Green = 5, Blue };
    enum class Side : unsigned char { Left, Right };
    constexpr int ceilDiv(int a, int b) { return (a + b - 1) / b; }
    constexpr int log2Of(int v) { return v <= 1 ? 0 : 1 + log2Of(v / 2); }
    constexpr int table[] = {3, 1, 4, 1, 5};
    typedef struct { char tag; double weight; short group; } Tagged;
    struct alignas(16) Wide { float a; };
    union Bits { unsigned word; unsigned char bytes[4]; float real; };
    struct Point {
        int x = 1, y = 2;
        Point() = default;
        Point(int a, int b) : x(a), y{b} { }
        Point operator+(const Point& o) const { return {x + o.x, y + o.y}; }
        Point& operator*=(int k) { x *= k; this->y *= k; return *this; }
        int sum() const;
        static int twice(int v) { return 2 * v; }
        friend bool operator<(Point a, Point b) { return a.sum() < b.sum(); }
    };
    int Point::sum() const { return x + y; }
    Point operator-(Point p) { return Point(-p.x, -p.y); }
    struct Point3 : Point { int z = 7; int all() const { return sum() + z; } };
    template <typename T, int N = 4> struct Row {
        static constexpr int size = N;
        T items[N];
        T& operator[](int i) { return items[i]; }
    };
    template <typename T> struct Width;
    template <> struct Width<char> { static const int value = 1; };
    template <typename T> struct Width<T*> { static const int value = 10 * Width<T>::value; };
    template <int N> int power(int v) { return v * power<N - 1>(v); }
    template <> int power<0>(int) { return 1; }
    template <typename T, int N> int lengthOf(T (&)[N]) { return N * sizeof(T); }
    template <typename F> auto applyTwice(F f, int v) { return f(f(v)); }
    template <typename T> using Pair = Row<T, 2>;
    template <int N> constexpr int doubled = 2 * N;
    int pick(int) { return 1; }
    int pick(unsigned) { return 2; }
    int pick(float, int extra = 10) { return 3 + extra; }
    int firstFactor(int v) { for (int f = 2; f < v; ++f) { if (v % f == 0) return f; } return v; }
    void exchange(int& a, int* b) { int held = a; a = *b; *b = held; }
    int& larger(int& a, int& b) { if (a > b) return a; return b; }
    template <int (*F)(int)> int viaTemplate(int v) { return F(v); }
    int viaPointer(int (*f)(int), int v = 4);
    int viaPointer(int (*f)(int), int v) { return f(v); }
    template <typename T> struct Negate { T operator()(T v) const { return -v; } };
    template <template <typename> class F> int viaFunctor(int v) { return F<int>()(v); }
    namespace first { int id() { return 1; } }
    namespace second { int id() { return 2; } int own() { return id(); } }
)

CASE(unsigned char c = 250; c += t; return c;)
CASE(short s = t * 3000; return s >> 2;)
CASE(return (t - 16) / 3 * 100 + (t - 16) % 3;)
CASE(return (t - 16u) / 3 % 1000;)
CASE(return (t - 16ll) * 3000000000 / 7;)
CASE(return ~t & 0xF0 ^ (t << 3) | !t;)
CASE(size_t v = t; v -= 40; return v >> 60;)
CASE(int a = t, b = a++, c = --a; a <<= 2; a %= 7; a |= 8; a >>= 1; return (b++, a + b * c);)
CASE(bool b = t; b += 1; return b + (t > 3 and not (t > 9));)
CASE(return t ? 100 / t : t && 1 / t;)
CASE(return (n > 3 ? -1 : 1u) / 1000 + (true ? -1 : 1u) / 1000;)
CASE(return int(t * 0.3f) + static_cast<int>(-t / 2.5) + (long)(t / float(n));)
CASE(return Blue * t + sizeof(Side) + int(Side::Right) + (Colour(t) == Green);)
CASE(return sizeof(Tagged) * 100 + alignof(Wide) + sizeof(Bits[3]) + sizeof t;)
CASE(int sized[ceilDiv(10, 3)][log2Of(64)]; return sizeof(sized) + table[t % 5];)
CASE(int s = 0; for (int i = 0; i < t; ++i) { if (i % 3 == 0) continue; if (s > 40) break; s += i; } return s;)
CASE(int s = t; do s += 7; while (s < n * 4); while (true) { if (s % 5 == 0) break; ++s; } return s;)
CASE(int s = 0; for (int i = 0; i < 4; ++i) for (int j = i; j < n; ++j) { if (i * j == t) return -s; s += j; } return s;)
CASE(int s = 0; switch (t % 6) { case 0: s += 1; case 1: s += 10; break; default: s = 7; case 4: { s += 100; break; } case 5: return -1; } return s;)
CASE(int s = 0; for (int i = 0; i < n; ++i) switch (i ^ t) { case 2: continue; case 3: break; default: s += i; } return s;)
CASE(int a[4] = {t, 2}; a[t % 4] += 10; int s = 0; for (int v : a) s = s * 3 + v; return s;)
CASE(int g[2][3] = {1, 2, 3, {t, 5}}; int (*row)[3] = g + t % 2; return (*row)[0] + row[0][2] + (&g[1][1] - &g[0][0]);)
CASE(int a = 1, b = 2; int* p = t % 2 ? &a : &b; *p += t; return a * 100 + b;)
CASE(int a = t, b = 9; exchange(a, &b); larger(a, b) = 0; return a * 100 + b;)
CASE(int a = 1, b = 2, *p = &a, *q = &b; for (int i = 0; i < n + t % 2; ++i) { *p += i; int* held = p; p = q; q = held; } return a * 100 + b;)
CASE(Bits b; b.word = t * 0x01020304; b.bytes[1] = 9; return b.bytes[2] + (b.word & 0xFFFF);)
CASE(Bits b; b.real = t; return b.word >> 20;)
CASE(Point p(t, 3), q; p *= 2; Point r = -(p + q); return r.sum() + Point::twice(r.x) + (p < q);)
CASE(Point p = t > 4 ? Point{t, 1} : Point(); Point3 d; d.x = t; return p.x * 100 + d.all();)
CASE(Tagged v = {.tag = 1, .group = 3}; Tagged* p = &v; p->group += t; return v.tag + v.group + int(v.weight);)
CASE(Row<int> r{}; r[t & 3] = t; Pair<short> p; return r[1] + Row<char, 9>::size + sizeof(p) + doubled<4>;)
CASE(long long wide[3]; return Width<char**>::value + power<3>(t) + lengthOf(wide);)
CASE(return pick(t) + 10 * pick(t + 1u) + 100 * pick(1.f) + firstFactor(t + 40) + first::id() + 1000 * second::own();)
CASE(int k = t; auto byValue = [=](int v) { return v + k; }; auto byReference = [&] { k += 100; }; byReference(); return applyTwice(byValue, 1) + k;)
CASE(auto f = [s = t * 2](auto v) -> long { if constexpr (sizeof(v) == 1) return s; else return v; }; return f('a') + f(7);)
CASE(using Index = decltype(t + 1u); const auto& r = t; if (Index v = r - 1; v > 100) return 1; return 2;)
CASE(int half = t; half >>= 1; int uint = half < 3; return half * uint;)
CASE(return viaTemplate<firstFactor>(t + 20) + 100 * viaPointer(firstFactor) + viaFunctor<Negate>(t);)
CASE(return std::numeric_limits<short>::min() + t + std::numeric_limits<unsigned>::max() / 7;)
// clang-format on
