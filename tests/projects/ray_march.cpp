// args: steps=20 --extents 56,40,3 time=0.7
// A little shader toy: signed distance fields, drawn as glowing fog.
#include "Halide.h"
#include <functional>
#include <memory>
using namespace Halide;

// ---------------------------------------------------------------- glsl-ish
template <class T> struct tvec3 {
  T x, y, z;
  tvec3() = default;
  tvec3(T x, T y, T z) : x(x), y(y), z(z) {}
  explicit tvec3(T s) : tvec3(s, s, s) {}
  template <class U> tvec3(const tvec3<U> &o) : x(o.x), y(o.y), z(o.z) {}
  T &operator[](int i) { return i == 0 ? x : i == 1 ? y : z; }
};
using vec3 = tvec3<Expr>;
using rgb = tvec3<float>;

#define VEC_OP(op)                                                                                    \
  inline vec3 operator op(const vec3 &a, const vec3 &b) { return {a.x op b.x, a.y op b.y, a.z op b.z}; } \
  inline vec3 operator op(const vec3 &a, const Expr &s) { return a op vec3(s); }                      \
  inline vec3 &operator op##=(vec3 &a, const vec3 &b) { return a = a op b; }
VEC_OP(+) VEC_OP(-) VEC_OP(*) VEC_OP(/)
#undef VEC_OP

#define VEC_FN(fn) inline vec3 fn(const vec3 &a) { return {Halide::fn(a.x), Halide::fn(a.y), Halide::fn(a.z)}; }
VEC_FN(abs) VEC_FN(cos) VEC_FN(exp)

inline Expr dot(vec3 a, vec3 b) { return a.x*b.x + a.y*b.y + a.z*b.z; }
inline Expr length(vec3 a) { return sqrt(dot(a, a)); }
inline vec3 normalize(vec3 a) { return a / length(a); }
inline vec3 cross(vec3 a, vec3 b) { return {a.y*b.z - a.z*b.y, a.z*b.x - a.x*b.z, a.x*b.y - a.y*b.x}; }
inline vec3 mix(vec3 a, vec3 b, Expr t) { return a + (b - a)*t; }
inline Expr saturate(Expr v) { return clamp(v, 0.f, 1.f); }
inline Expr smoothstep(float lo, float hi, Expr v) { v = saturate((v - lo)/(hi - lo)); return v*v*(3 - 2*v); }

// ---------------------------------------------------------------- shapes
struct Sample { Expr dist; vec3 colour; };

class Shape {
  std::function<Sample(vec3)> fn;

public:
  template <class F, class = std::enable_if_t<std::is_invocable_r_v<Sample, F, vec3>>>
  Shape(F f) : fn(std::move(f)) {}
  Sample at(vec3 p) const { return fn(p); }

  Shape moved(vec3 by) const { return [*this, by](vec3 p) { return at(p - by); }; }
  Shape painted(rgb c) const { return [*this, c](vec3 p) { return Sample{at(p).dist, c}; }; }
  Shape turned(int axis, Expr angle) const {
    return [self = *this, axis, c = cos(angle), s = sin(angle)](vec3 p) {
      Expr &u = p[(axis + 1) % 3], &v = p[(axis + 2) % 3];
      std::tie(u, v) = std::pair{c*u + s*v, c*v - s*u};
      return self.at(p);
    };
  }

  // smooth union
  friend Shape operator|(Shape a, Shape b) {
    return [=](vec3 p) -> Sample {
      const float k = .35f;
      auto [da, ca] = a.at(p);
      auto [db, cb] = b.at(p);
      Expr h = saturate(.5f + .5f*(db - da)/k);
      return {lerp(db, da, h) - k*h*(1 - h), mix(cb, ca, h)};
    };
  }
  friend Shape operator-(Shape a, Shape b) {
    return [=](vec3 p) { Sample s = a.at(p); s.dist = max(s.dist, -b.at(p).dist); return s; };
  }
};

static const rgb white(1.f);

Shape sphere(float r) { return [r](vec3 p) { return Sample{length(p) - r, white}; }; }
Shape torus(float R, float r) { return [=](vec3 p) { return Sample{hypot(hypot(p.x, p.z) - R, p.y) - r, white}; }; }
Shape box(rgb half) {
  return [=](vec3 p) {
    vec3 q = abs(p) - vec3(half);
    return Sample{length({max(q.x, 0), max(q.y, 0), max(q.z, 0)}) + min(max(q.x, q.y, q.z), 0), white};
  };
}

// ---------------------------------------------------------------- renderer
class RayMarch : public Generator<RayMarch> {
public:
  GeneratorParam<int> steps{"steps", 64};
  GeneratorParam<float> fov{"fov", 45.f};

  Input<float> time{"time"};
  Input<float> density{"density", 5.f};
  Output<Buffer<float, 3>> frame{"frame"};

  Var x{"x"}, y{"y"}, c{"c"};
  Func ray{"ray"}, march{"march"}, shade{"shade"};
  RDom i;

  Shape scene() {
    Shape s = (box({.6f, .6f, .6f}) - sphere(.75f)).painted({1.f, .45f, .15f}).turned(1, time)
            | torus(1.25f, .12f).painted({.2f, .6f, 1.f}).turned(0, .5f*time);
    for (int k = 0; k < 3; k++) {
      Expr phase = time + k*2.0943951f;
      rgb tint(.3f);
      tint[k] = 1;
      s = s | sphere(.2f + .05f*k).painted(tint).moved({1.6f*cos(phase), .6f*sin(2*phase), 1.6f*sin(phase)});
    }
    return s;
  }

  void generate() {
    Expr w = frame.dim(0).extent(), h = frame.dim(1).extent();
    Expr u = (2*x + 1.f - w)/h, v = (h - 2*y - 1.f)/h;

    vec3 eye(4*sin(.3f*time), 1.5f, -4*cos(.3f*time));
    vec3 fwd = normalize(vec3(0.f) - eye), right = normalize(cross({0.f, 1.f, 0.f}, fwd)), up = cross(fwd, right);
    vec3 d = normalize(fwd + (right*u + up*v)*tanf(fov.value()*3.14159265f/360));
    ray(x, y) = {d.x, d.y, d.z};
    d = {ray(x, y)[0], ray(x, y)[1], ray(x, y)[2]};

    // {distance along the ray, transmittance, r, g, b}
    enum { T, CLEAR, R, G, B };
    i = RDom(0, steps);
    march(x, y) = {2.f, 1.f, 0.f, 0.f, 0.f};
    auto now = march(x, y);

    Sample s = scene().at(eye + d*now[T]);
    Expr dt = .14f + .3f*smoothstep(0, 1.5f, s.dist) + .001f*i;
    Expr alpha = 1 - exp(-density*dt*smoothstep(.2f, -.1f, s.dist));
    vec3 light(now[R], now[G], now[B]);
    light += s.colour*(alpha*now[CLEAR]);
    march(x, y) = {now[T] + dt, now[CLEAR]*(1 - alpha), light.x, light.y, light.z};

    vec3 sky = cos(vec3(0.f, .6f, 1.2f) + atan2(d.y, hypot(d.x, d.z))*3 + 2)*.08f + .12f;
    vec3 col = vec3(now[R], now[G], now[B]) + sky*now[CLEAR];
    col *= vec3(1 - .1f*(u*u + v*v));
    col = vec3(1.f) - exp(col*-2.f);
    shade(x, y) = {col.x, col.y, col.z};

    frame(x, y, c) = mux(c, Tuple(shade(x, y)));
  }

  void schedule() {
    Var xi, yi, tile;
    frame.bound(c, 0, 3).reorder(c, x, y).unroll(c);
    if (get_target().has_gpu_feature()) {
      frame.gpu_tile(x, y, xi, yi, 8, 8);
      march.compute_at(frame, xi);
      return;
    }
    const int n = natural_vector_size(Float(32));
    frame.tile(x, y, xi, yi, n, 4).fuse(x, y, tile).parallel(tile).vectorize(xi);
    for (auto f : {ray, march, shade}) f.compute_at(frame, yi).vectorize(x);
    march.update().reorder(x, i).vectorize(x);
  }
};

HALIDE_REGISTER_GENERATOR(RayMarch, ray_march)
