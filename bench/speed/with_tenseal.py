"""The jobs in TenSEAL's vector API.

    with_tenseal.py JOB.json                     prints the smallest parameters that are accurate
    with_tenseal.py JOB.json ATTEMPTS SETTING    prints a series of attempts with those
"""

import json
import resource
import sys
import time

import numpy as np
import tenseal as ts

ALLOWED_BITS = {4096: 109, 8192: 218, 16384: 438}
RESCALES = {"cubic": 2, "matrix": 1, "statistics": 2, "network": 3, "logistic": 1}
# The first is from TenSEAL's tutorial on MNIST. A search for the second would take many minutes.
FIXED_SETTINGS = {
    "digits": {"degree": 8192, "bits": [31, *[26] * 6, 31]},
    "embeddings": {"degree": 4096, "bits": [38, 32, 39]},
}
RIGHT_IN_A_ROW = 8


def dot(context, vectors, _):
    a, b = (ts.bfv_vector(context, vectors[name]) for name in "ab")
    return a.dot(b).decrypt()


def squares(context, vectors, _):
    # Stacking the chunks first takes one sum in place of one for each.
    size = context.seal_context().data.key_context_data().parms().poly_modulus_degree() // 2
    values = vectors["x"] + [0] * (-len(vectors["x"]) % size)
    chunks = [ts.bfv_vector(context, values[i : i + size]) for i in range(0, len(values), size)]
    total = chunks[0] * chunks[0]
    for chunk in chunks[1:]:
        total += chunk * chunk
    return total.sum().decrypt()


def cubic(context, vectors, _):
    return ts.ckks_vector(context, vectors["x"]).polyval([1, 0.4, 0, np.pi]).decrypt()


def matrix(context, vectors, matrices):
    return ts.ckks_vector(context, vectors["x"]).mm(matrices["m"]).decrypt()


def statistics(context, vectors, _):
    # A power of two sums with the fewest rotations.
    count = len(vectors["x"])
    x = ts.ckks_vector(context, vectors["x"] + [0] * (2 ** (count - 1).bit_length() - count))
    mean = x.sum() * (1 / count)
    variance = x.square().sum() * (1 / count) - mean.square()
    return mean.decrypt() + variance.decrypt()


def network(context, vectors, matrices):
    x = ts.ckks_vector(context, vectors["x"])
    return x.mm(matrices["w1"]).square().mm(matrices["w2"]).decrypt()


def digits(context, vectors, matrices):
    image, filters = (np.array(matrices[name]).T for name in ("image", "filters"))
    x, windows = ts.im2col_encoding(context, image.tolist(), 7, 7, 3)
    channels = [
        x.conv2d_im2col(kernel.reshape(7, 7).tolist(), windows) + bias
        for kernel, bias in zip(filters, vectors["b0"], strict=True)
    ]
    hidden = ts.CKKSVector.pack_vectors(channels).square().mm(matrices["w1"]) + vectors["b1"]
    return (hidden.square().mm(matrices["w2"]) + vectors["b2"]).decrypt()


def logistic(context, vectors, matrices):
    # A vector for each column takes no rotation.
    columns = zip(matrices["table"], vectors["w"], strict=True)
    first, *rest = (ts.ckks_vector(context, column) * weight for column, weight in columns)
    return (1 / (1 + np.exp(-np.array(sum(rest, first + 0.5).decrypt())))).tolist()


def embeddings(context, vectors, matrices):
    x = ts.ckks_vector(context, vectors["x"])
    slots = context.seal_context().data.key_context_data().parms().poly_modulus_degree() // 2
    # The repeats of x must not wrap around as they are rotated.
    size = slots - x.size()
    rows = matrices["embeddings"]
    blocks = ([row[i : i + size] for row in rows] for i in range(0, len(rows[0]), size))
    return [score for block in blocks for score in x.mm(block).decrypt()]


JOBS = (dot, squares, cubic, matrix, statistics, network, digits, logistic, embeddings)
SOLUTIONS = {job.__name__: job for job in JOBS}


def attempt(job, setting):
    degree, bits = setting["degree"], setting["bits"]
    transposed = {name: np.array(rows).T.tolist() for name, rows in job["matrices"].items()}
    rotates = job["name"] not in ("cubic", "logistic")
    start = time.perf_counter()
    if "plain" in setting:
        context = ts.context(ts.SCHEME_TYPE.BFV, degree, setting["plain"], bits)
    else:
        context = ts.context(ts.SCHEME_TYPE.CKKS, degree, coeff_mod_bit_sizes=bits)
        context.global_scale = 2 ** bits[1]
    if rotates:
        context.generate_galois_keys()
    values = SOLUTIONS[job["name"]](context, job["vectors"], transposed)
    ms = 1000 * (time.perf_counter() - start)

    again = {}
    if job.get("isLarge"):
        start = time.perf_counter()
        SOLUTIONS[job["name"]](context, job["vectors"], transposed)
        again["againMs"] = 1000 * (time.perf_counter() - start)

    public_bytes = 16 * degree * len(bits)
    switching = public_bytes * (len(bits) - 1)
    galois_bytes = context.galois_keys().data.size() * switching if rotates else 0
    return {
        "ms": ms,
        **again,
        "values": values,
        "parameters": f"{degree} {bits}",
        "galoisBytes": galois_bytes,
        "keyBytes": public_bytes + switching + galois_bytes,
    }


def batching_prime(degree, above):
    candidate = (above // (2 * degree) + 1) * 2 * degree + 1
    while any(candidate % divisor == 0 for divisor in range(3, int(candidate**0.5) + 1, 2)):
        candidate += 2 * degree
    return candidate


def candidates(job):
    """The smallest degree first, then the fewest primes: those two set the time."""
    for degree, allowed in ALLOWED_BITS.items():
        if job["name"] in RESCALES:
            rescales = RESCALES[job["name"]]
            for scale in range(min(50, allowed // (rescales + 1)), 21, -1):
                for headroom in (3, 6, 12):
                    special = min(60, allowed - scale * (rescales + 1) - headroom)
                    if special >= 18:
                        bits = [min(60, scale + headroom), *[scale] * rescales, special]
                        yield {"degree": degree, "bits": bits}
        else:
            plain = batching_prime(degree, 2 * len(next(iter(job["vectors"].values()))) * 100**2)
            for count in (2, 3, 4, 5):
                for special in (min(60, allowed // count), 27, 18):
                    size = min(60, (allowed - special) // (count - 1))
                    yield {"degree": degree, "bits": [size] * (count - 1) + [special], "plain": plain}


def is_accurate(job, setting):
    """With room to spare: under twice the plain modulus, or to half the tolerance."""
    if "plain" in setting:
        setting = {**setting, "plain": batching_prime(setting["degree"], 2 * setting["plain"])}
    try:
        values = attempt(job, setting)["values"]
    except (ValueError, RuntimeError):
        return False
    return np.abs(np.array(values) - job["expected"]).max() <= job["tolerance"] / 2


def main(path, count=None, setting=None):
    with open(path, encoding="utf-8") as file:
        job = json.load(file)
    if count is None and job["name"] in FIXED_SETTINGS:
        return FIXED_SETTINGS[job["name"]]
    if count is None:
        trial, repeats = {**job, "isLarge": False}, 2 if job.get("isLarge") else RIGHT_IN_A_ROW
        return next(
            setting
            for setting in candidates(job)
            if all(is_accurate(trial, setting) for _ in range(repeats))
        )
    attempts = [attempt(job, json.loads(setting))]
    unit = 1 if sys.platform == "darwin" else 1024
    peak_bytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit
    attempts += [attempt(job, json.loads(setting)) for _ in range(int(count) - 1)]
    return {"attempts": attempts, "peakBytes": peak_bytes}


print(json.dumps(main(*sys.argv[1:])))
