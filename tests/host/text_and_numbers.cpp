#include <cctype>
#include <cmath>
#include <complex>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <iomanip>
#include <iostream>
#include <random>
#include <sstream>
#include <stdexcept>
#include <string>

using std::cout;

#define LOG(format, ...) printf(format "\n", ##__VA_ARGS__)
#define STAGES(X) X(blur, 2) X(sharpen, 3)
#define CONCAT_(a, b) a##b
#define CONCAT(a, b) CONCAT_(a, b)
#define UNIQUE CONCAT(unique_, __COUNTER__)

#if defined(__has_include) && __has_include(<cmath>) && !__has_include("absent.h")
constexpr int found = 1;
#endif

void text() {
    std::string s = "stage_10.x";
    cout << s.rfind('.') << s.find_first_of("0123456789") << std::stoi(s.substr(6)) << s.back()
         << s.compare("z") / abs(s.compare("z")) << '\n';
    s.replace(0, 5, "f").append(2, '!').insert(1, "n");
    s.pop_back();
    for (char& c : s) {
        c = std::toupper(c);
    }
    s[0] = 'g';
    s += char('0' + 3);
    char buffer[8];
    snprintf(buffer, sizeof(buffer), "level%03d", 12);
    const char word[] = "abc";
    cout << s << std::string(3, '-') << buffer << strlen(buffer) << sizeof(word) << word[1] << "xyz"[2]
         << std::string(word) + buffer << '\n';

    std::ostringstream out;
    out << std::setw(3) << std::setfill('0') << 7 << ' ' << std::fixed << std::setprecision(2) << 1.5f << std::hex
        << 255 << std::boolalpha << true;
    std::istringstream in("3 4.5 word\nrest,of");
    int i = 0;
    float f = 0;
    in >> i >> f >> s;
    cout << out.str() << i << f << s << !(in >> i);
    std::stringstream list("1,22,,3");
    for (std::string item; std::getline(list, item, ',');) {
        cout << item.size();
    }
    cout << std::endl;
}

void numbers() {
    std::complex<double> z = std::polar(2.0, M_PI / 3), w(0, 1);
    z *= std::exp(w * M_PI / 6.0) + 1.0;
    cout << z.real() << ' ' << std::abs(z) << ' ' << std::arg(std::conj(z) / w) << '\n';
    cout << std::ldexp(1.0f, -3) << std::isnan(std::sqrt(-1.0)) << std::copysign(2.0, -0.0) << std::rint(2.5)
         << __builtin_clz(255) << INT64_MAX << '\n';
    cout << rand();
    srand(7);
    cout << ' ' << rand() << ' ';
    std::mt19937 random(42);
    std::uniform_int_distribution<int> die(-3, 3);
    std::uniform_real_distribution<float> unit(-1, 1);
    std::uniform_real_distribution<> precise;
    std::normal_distribution<float> noise(0, 2);
    for (int i = 0; i < 700; i++) {
        random();
    }
    for (int i = 0; i < 3; i++) {
        cout << die(random) << ' ' << unit(random) << ' ' << precise(random) << ' ' << noise(random) << ' ';
    }
    cout << '\n';
}

int applied(int f(int), int v) {
    return f(v);
}

inline namespace v1 {
void memory() {
    using namespace std::string_literals;
    float kernel[2][3] = {{1, 2, 3}, {4, 5, 6}}, copy[6];
    const float* flat = &kernel[0][0];
    memset(copy, 0, sizeof copy);
    memcpy(copy + 1, kernel, 4 * sizeof *copy);
    unsigned const int two = 2;
    auto plus = [k{two}](int v) { return v + k; };
    cout << flat[4] << ((float*)kernel)[5] << &kernel[1][1] - flat << copy[0] << copy[4] << "a"s + "b" << plus(1)
         << applied([](int v) { return -v; }, 2) << '\n';
}
} // namespace v1

void statements() {
    int tries = 0;
again:
    int square = tries * tries;
    if (++tries < 4) {
        goto again;
    }
    for (int i = 0; i < 9; i++) {
        for (int j = 0; j < 9; j++) {
            if (i * j == 6) {
                goto done;
            }
            square++;
        }
    }
done:
    switch (int rest = square % 5; rest) {
    default:
        cout << "d";
        [[fallthrough]];
    case 0: {
        cout << rest;
        break;
    }
    }
    try {
        if (square < 0) {
            throw std::runtime_error("negative");
        }
    } catch (const std::exception& e) {
        cout << e.what();
    } catch (...) {
        throw;
    }
#define PRINT(name, taps) cout << #name << taps;
    STAGES(PRINT)
    [[maybe_unused]] int UNIQUE = 1, UNIQUE = 2;
    LOG("plain");
    LOG("%d %s %d", found, __func__, __LINE__ - __LINE__);
}

int main() {
    text();
    numbers();
    memory();
    statements();
}
