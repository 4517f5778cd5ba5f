// The C library, limits and g++'s built-in functions.
#include <cerrno>
#include <cfloat>
#include <cinttypes>
#include <climits>
#include <cmath>
#include <cstddef>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <iomanip>
#include <iostream>
#include <iterator>
#include <limits>
#include <sstream>
#include <string>
#include <vector>

using std::cout;

template <class... T> void show(T... all) { ((cout << all << ' '), ...); }

void integers() {
    show(sizeof(std::intmax_t), sizeof(uint_fast16_t), sizeof(std::int_least16_t), LONG_MAX, LLONG_MIN, ULLONG_MAX, SCHAR_MIN);
    const std::div_t at = std::div(-17, 5);
    auto [quot, rem] = std::div(1L << 40, 7L);
    show(at.quot, at.rem, quot, rem, ldiv(9, 2).rem, UINT32_C(1) << 31, std::to_integer<int>(std::byte{7}));
    show(__builtin_clz(5), __builtin_clzl(5), __builtin_ctzll(1ull << 40), __builtin_popcount(-1), __builtin_parity(7));
    show(__builtin_ffs(8), __builtin_bswap32(0x01020304), __builtin_bswap64(1), (true ? __builtin_popcountll(7) : 0) / 2);
}

void built_in() {
    int product = 0;
    show(__builtin_mul_overflow(1 << 16, 1 << 15, &product), __builtin_mul_overflow(1 << 16, -(1 << 15), &product));
    show(sqrtl(2), powl(2, 3), __builtin_fabsf(-1), __builtin_inff(), __builtin_abs(-2));
    int* grown = (int*)realloc(nullptr, 2 * sizeof(int));
    grown[1] = 4;
    grown = (int*)realloc(grown, 4 * sizeof(int));
    grown[3] = 5;
    show(grown[1] + grown[3]);
    free(grown);
}

void limits() {
    using F = std::numeric_limits<float>;
    show(F::digits10, F::max_exponent, F::denorm_min(), F::is_iec559, F::is_signed, F::has_infinity, F::max_digits10);
    show(std::numeric_limits<uint8_t>::digits10, std::numeric_limits<int64_t>::digits10, std::numeric_limits<int>::is_integer);
    show(std::numeric_limits<double>::digits10, FLT_MANT_DIG, DBL_DIG, HUGE_VALF);
}

void reals() {
    show(std::nextafter(1.f, 2.f) - 1, std::nextafter(1., 0.) - 1, std::hypot(1., 2., 2.), std::scalbn(3.f, 4), std::ilogb(100.));
    show(std::fpclassify(1e-40f) == FP_SUBNORMAL, std::isnormal(1.), std::isnan(std::nan("")), std::llrint(2.5), exp10(2), j1(1));
    show(std::cyl_bessel_i(0, 2.5), std::cyl_bessel_j(1., 2.), std::legendre(3, 0.25), std::hermite(4, 0.5f), sqrtf(2));
}

void parsing() {
    const std::string list = "10,-0x20, 077";
    for (const char* p = list.c_str(); *p;) {
        char* end;
        show(std::strtol(p, &end, 0));
        p = *end ? end + 1 : end;
    }
    char text[] = "1.5 2e3 x";
    char *at = text, *end = nullptr;
    for (double value; value = strtod(at, &end), end != at; at = end) show(value, end - text);
    show(strtoul("ff", nullptr, 16), strtof("0.1", NULL), strtoll("99999999999999999999", 0, 10));
    show(errno == ERANGE);
    size_t used = 0;
    show(std::stoi("101x", &used, 2));
    show(used, std::stoull("18446744073709551615"), std::stoul("c0", nullptr, 16), std::stod("1e-2"), atoll("12"), atoi("x"));
    try { std::stoi("3000000000"); } catch (const std::out_of_range&) { show("range"); }
    try { std::stof("f"); } catch (const std::invalid_argument&) { show("invalid"); }
}

void scanning() {
    int w = 0, h = 0;
    float gain = 0;
    char word[8], sign = 0;
    show(std::sscanf("64x 48: 0.5 box +", "%dx%d:%f %7s %c", &w, &h, &gain, word, &sign));
    show(w, h, gain, std::string(word), sign);
    show(sscanf("#ff80", "#%2x%2x", &w, &h), sscanf("", "%d", &w), sscanf("a", "%d", &w));
    show(w, h);
}

void characters() {
    char line[32] = ",a,bc;;d";
    for (char* word = strtok(line, ",;"); word; word = strtok(nullptr, ",;")) cout << word << '|';
    char* copy = strdup("tap");
    show(strspn("aab", "a"), strcspn("xy=z", "="), strpbrk("a+b", "+-"), strcasecmp("Box", "bOX"), strlen(copy), !!isprint('\n'));
    show((char*)memchr(copy, 'p', 3) - copy, std::quoted("a\"b"));
    free(copy);
    std::string a = "first", b(a, 1, 3);
    a.swap(b);
    a.replace(a.begin(), a.begin() + 1, "xy").insert(a.end(), 2, '!');
    a.insert(a.begin(), b.begin(), b.begin() + 2);
    char part[4] = {};
    a.copy(part, 3, 1);
    cout << part;
    show(a.append(b, 3, 9));
    show(b.assign(2, '-'));
}

int by_value(const void* a, const void* b) { return *(const int*)a - *(const int*)b; }

void sorting() {
    int all[] = {5, 1, 4, 2}, key = 4;
    qsort(all, 4, sizeof(int), by_value);
    show(all[0], all[3], *(int*)bsearch(&key, all, 4, sizeof(int), by_value));
}

void streams() {
    std::ostringstream out;
    out << std::showbase << std::setbase(16) << 255 << std::dec << std::showpoint << ' ' << 2.0 << std::internal;
    out.fill('0');
    out << ' ' << std::setw(5) << -3;
    const std::ios::fmtflags before = out.flags();
    out.setf(std::ios::fixed, std::ios::floatfield);
    out << ' ' << 1.5;
    out.flags(before);
    out.unsetf(std::ios_base::showpoint);
    out << ' ' << 1.5;
    std::istringstream in("ff  ;a,1 2 3");
    int value = 0;
    char letter = 0;
    in >> std::hex >> value >> std::ws;
    show(out.str(), value, char(in.peek()));
    in.ignore().get(letter);
    in.ignore(9, ',');
    std::vector<int> rest;
    std::copy(std::istream_iterator<int>(in), std::istream_iterator<int>(), std::back_inserter(rest));
    in.clear();
    show(char(in.seekg(4).get()), letter, rest.size(), rest.back());
}

int main() {
    for (auto part : {integers, limits, reals, parsing, scanning, characters, sorting, streams}) {
        part();
        cout << '\n';
    }
}
