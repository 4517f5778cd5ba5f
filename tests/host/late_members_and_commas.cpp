#include <cinttypes>
#include <cstdio>
#include <cstdlib>
#include <vector>

struct Table {
    int twice(int n) const { return scaled<2>(n); }
    template <int k> int scaled(int n) const { return k * n; }
};

struct Filler {
    std::vector<int>& into;
    Filler& operator,(int n) { into.push_back(n); return *this; }
};

int main() {
    printf("%d\n", Table().twice(21));

    std::vector<int> taps;
    Filler filler{taps};
    filler, 1, 4, 6;
    printf("%zu %d\n", taps.size(), taps.back());

    const char* text = "12,345";
    char* end = nullptr;
    const int64_t first = std::strtol(text, &end, 10);
    printf("%" PRId64 " %d %d\n", first, end == text, int(end - text));
}
