// Bytes, unions, bit-fields, characters, and pointers to functions and members.
#include <algorithm>
#include <cstdarg>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <functional>
#include <iostream>
#include <string>
#include <vector>

using std::cout;

union Bits { float real; uint32_t whole; uint8_t bytes[4]; };
struct Packed { unsigned low : 3; int middle : 5; unsigned high : 8; };
struct Mixed { uint8_t a; float b; int16_t c[3]; };

void punning() {
    Bits bits;
    bits.real = 1.5f;
    cout << bits.whole << ' ' << int(bits.bytes[3]) << ' ';
    bits.bytes[3] = 0x40;
    cout << bits.real << ' ' << Bits{2.0f}.whole << ' ';
    union { int32_t i; float f; } pun = {0x3f800000};
    float f = -2.0f;
    uint32_t u;
    std::memcpy(&u, &f, sizeof u);
    cout << pun.f << ' ' << u << ' ' << *reinterpret_cast<int32_t*>(&f) << ' ' << reinterpret_cast<uint32_t&>(f) << ' ';
    uint16_t words[] = {0x0102, 0x0304};
    uint8_t* bytes = (uint8_t*)words;
    bytes[1] = 9;
    *(bytes + 2) += 1;
    cout << words[0] << ' ' << words[1] << ' ' << ((uint16_t*)(bytes + 2))[0] << ' ';
    Mixed m{1, 2, {3, 4, 5}}, n;
    memset(&n, 0, sizeof(n));
    memcpy(n.c, m.c + 1, 2 * sizeof(int16_t));
    void* opaque = &m;
    cout << n.c[1] << static_cast<Mixed*>(opaque)->b << sizeof(Mixed) << alignof(Mixed) << sizeof(Bits) << sizeof("abc") << ' ';
    Packed p{9 & 7, -3, 200};
    p.low += 7;
    p.middle = p.middle * 6;
    Packed q = p;
    q.high += 100;
    int wide = p.low;
    wide += 20;
    cout << p.low << ' ' << p.middle << ' ' << q.high << ' ' << p.low - 1 << ' ' << wide << ' ' << sizeof(Packed) << ' ';
    float* table = (float*)malloc(4 * sizeof(float));
    for (float* at = table; at != table + 4; at++) *at = at - table;
    int* zeros = static_cast<int*>(calloc(3, sizeof(int)));
    int* none = 0;
    long double third = 1.0L / 4;
    cout << table[3] << zeros[2] << (none == 0) << third;
    free(table);
    free(zeros);
}

int length(const char* text) {
    int n = 0;
    while (*text++) n++;
    return n;
}

void shout(char* text) {
    for (; *text; ++text) *text = toupper(*text);
}

std::string formatted(const char* format, ...) {
    char text[40];
    va_list list;
    va_start(list, format);
    vsnprintf(text, sizeof(text), format, list);
    va_end(list);
    return text;
}

int total(int count, ...) {
    va_list list;
    va_start(list, count);
    int sum = 0;
    while (count--) sum += va_arg(list, int);
    va_end(list);
    return sum;
}

void characters() {
    std::string s = "Blur 3x3";
    std::transform(s.begin(), s.end(), s.begin(), ::tolower);
    std::replace(s.begin(), s.end(), ' ', '_');
    cout << s << ' ' << std::string(s.rbegin(), s.rend()) << ' ' << std::count(s.begin(), s.end(), '3');
    s.erase(std::remove(s.begin(), s.end(), '3'), s.end());
    std::sort(s.begin(), s.end());
    std::swap(s[0], s.back());
    s[1]++;
    for (char& c : s) c -= c == 'l';
    char copy = s[0];
    copy = '!';
    cout << s << copy << std::find(s.begin(), s.end(), 'r') - s.begin() << ' ';
    char name[16] = "tap";
    strcat(name, "s");
    shout(name);
    snprintf(name + 4, sizeof(name) - 4, "%0*d", 3, 7);
    std::vector<char> letters(name, name + 3);
    const char* path = "a/b.png";
    cout << name << length(name) << length(path) << std::string(letters.begin(), letters.end()) << strrchr(path, '.') << path + 2;
    cout << std::string("abcdef", 2) << formatted("%s=%.1f", "k", 0.25 * 2) << total(3, 1, 2, 3);
}

struct Filter {
    int taps = 3, gain = 2;
    int scaled(int n) const { return n * gain; }
    virtual int shifted(int n) const { return n + taps; }
};
struct Wide : Filter {
    int shifted(int n) const override { return n + 100; }
};

int twice(int n) { return 2 * n; }
int square(int n) { return n * n; }
int difference(int a, int b) { return a - b; }
typedef int (*Curve)(int);
using Method = int (Filter::*)(int) const;
Curve choose(bool first) { return first ? twice : &square; }
int through(const Filter& f, int (Filter::*method)(int) const) { return (f.*method)(5); }

void callables() {
    Curve curves[] = {twice, square, [](int n) { return -n; }};
    for (Curve curve : curves) cout << (*curve)(3) << ' ';
    Wide wide;
    Filter* filter = &wide;
    int Filter::*field = &Filter::gain;
    wide.*field = 4;
    Method methods[] = {&Filter::scaled, &Filter::shifted};
    for (Method method : methods) cout << (filter->*method)(1) << ' ' << through(Filter(), method) << ' ';
    cout << choose(false)(4) << filter->*field << std::invoke(&Filter::scaled, wide, 2) << ' ';
    auto reversed = std::bind(difference, std::placeholders::_2, std::placeholders::_1);
    std::function<int(int)> bound = std::bind(&Filter::scaled, &wide, std::placeholders::_1);
    int grid[2][3] = {{1, 2, 3}, {4, 5, 6}};
    int (*row)[3] = grid;
    cout << reversed(1, 9) << bound(3) << row[1][2] << (*(row + 1))[0] << ((int (*)(int))twice)(1);
}

int main(int argc, char** argv) {
    cout << argc << (argv[argc] == nullptr) << !std::string(argv[0]).empty() << '\n';
    for (auto part : {punning, characters, callables}) {
        part();
        cout << '\n';
    }
}
