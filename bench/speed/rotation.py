"""Prints the milliseconds of native SEAL's fastest rotation: rotation.py DEGREE BITS TRIES."""

import json
import sys
import time

import seal

degree, bits, tries = (json.loads(argument) for argument in sys.argv[1:])
parameters = seal.EncryptionParameters(seal.scheme_type.ckks)
parameters.set_poly_modulus_degree(degree)
parameters.set_coeff_modulus(seal.CoeffModulus.Create(degree, bits))
context = seal.SEALContext(parameters)
generator = seal.KeyGenerator(context)
keys = seal.GaloisKeys()
generator.create_galois_keys([1], keys)
plain = seal.CKKSEncoder(context).encode(0.5, 2.0**40)
cipher = seal.Encryptor(context, generator.create_public_key()).encrypt(plain)
evaluator = seal.Evaluator(context)


def timed():
    start = time.perf_counter()
    evaluator.rotate_vector(cipher, 1, keys)
    return 1000 * (time.perf_counter() - start)


print(min(timed() for _ in range(tries)))
