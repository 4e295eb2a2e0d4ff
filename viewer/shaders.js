// Each cube is one point, and each of its pixels finds the face that it shows. That takes a vertex a cube, where
// triangles would take 24. Without perspective, the depth of a cube's centre orders it exactly among the others.

const UNIFORMS = `#version 300 es
precision highp float;
precision highp int;
uniform mat3 toLattice; // from the screen's right, up and outwards
uniform vec2 viewport;  // in device pixels, as is the side of a cube
uniform float side;
uniform bool isFlat;

bool isFilled(int neighbours, ivec3 offset) {
    return (neighbours >> (13 + offset.x + 3 * offset.y + 9 * offset.z) & 1) != 0;
}
`;

export const VERTEX_SHADER = `${UNIFORMS}
uniform mat4 modelViewMatrix, projectionMatrix;
uniform float eyeDistance, fogDepth;
uniform vec3 ramp[5], background;
in vec3 position, neighbours;
in float tone;
flat out vec2 centre;
flat out vec3 colour;
flat out int filled;

void main() {
    vec4 seen = modelViewMatrix * vec4(position + 0.5, 1);
    vec2 screen = (projectionMatrix * seen).xy;
    centre = (0.5 + 0.5 * screen) * viewport;
    filled = int(neighbours.x) | int(neighbours.y) << 9 | int(neighbours.z) << 18;
    gl_PointSize = side * max(dot(abs(toLattice[0]), vec3(1)), dot(abs(toLattice[1]), vec3(1))) + 1.0;

    float depth = -seen.z - eyeDistance, stop = min(floor(4.0 * tone), 3.0);
    colour = mix(ramp[int(stop)], ramp[int(stop) + 1], 4.0 * tone - stop);
    if (!isFlat) colour = mix(colour, background, 0.4 * smoothstep(-0.3, 1.0, depth / fogDepth));

    // Where a projection puts cubes in one place, the highest tone is in front.
    depth -= 0.02 * tone * side;
    // A point whose centre is off the screen would be dropped whole.
    vec2 edge = 1.0 - 1.0 / viewport;
    gl_Position = vec4(clamp(screen, -edge, edge), 0.99 * depth / (abs(depth) + 2000.0), 1);

    ivec3 front = ivec3(sign(toLattice[2]));
    bool isCovered = isFilled(filled, ivec3(front.x, 0, 0)) && isFilled(filled, ivec3(0, front.y, 0)) &&
                     isFilled(filled, ivec3(0, 0, front.z));
    if (isCovered || any(greaterThan(abs(screen), 1.0 + gl_PointSize / viewport))) gl_Position = vec4(2, 2, 2, 1);
}`;

export const FRAGMENT_SHADER = `${UNIFORMS}
uniform float outline; // its width, as a share of the side
flat in vec2 centre;
flat in vec3 colour;
flat in int filled;
out vec4 pixel;

// How much of a face's corner the three cubes in front of it hide.
float occlusion(ivec3 normal, ivec3 u, ivec3 v) {
    bool first = isFilled(filled, normal + u), second = isFilled(filled, normal + v);
    return first && second ? 1.0 : (float(first) + float(second) + float(isFilled(filled, normal + u + v))) / 3.0;
}

void main() {
    vec3 ray = toLattice[2], start = toLattice * vec3((gl_FragCoord.xy - centre) / side, 0);
    vec3 front = 2.0 * step(0.0, ray) - 1.0, exits = (0.5 - front * start) / max(abs(ray), 1e-6);
    float exit = min(exits.x, min(exits.y, exits.z));
    vec3 hit = start + exit * ray;
    if (any(greaterThan(abs(hit), vec3(0.502)))) discard;

    ivec3 axis = exit == exits.z ? ivec3(0, 0, 1) : exit == exits.y ? ivec3(0, 1, 0) : ivec3(1, 0, 0);
    ivec3 normal = axis * ivec3(front), u = axis.zxy, v = axis.yzx;
    vec2 place = vec2(dot(hit, vec3(u)), dot(hit, vec3(v)));
    bool isOutline = outline > 0.0 && max(abs(place.x), abs(place.y)) > 0.5 - outline;
    if (isFlat && isOutline) discard;
    pixel = vec4(colour, 1);
    if (isFlat) return;

    place += 0.5;
    float hidden = mix(mix(occlusion(normal, -u, -v), occlusion(normal, u, -v), place.x),
                       mix(occlusion(normal, -u, v), occlusion(normal, u, v), place.x), place.y);
    float lit = max(dot(vec3(normal), toLattice * normalize(vec3(-0.4, 0.75, 0.65))), 0.0);
    float brightness = (0.5 + 0.58 * lit) * (1.0 - 0.55 * hidden) * (isOutline ? 0.86 : 1.0);
    // Green fades fastest, since a yellow that is only darkened looks olive.
    pixel.rgb = colour * pow(vec3(brightness), vec3(0.8, 1.05, 0.8));
}`;
