/* Every limit on a proof. They count steps, not seconds, so that a verdict is the same on every
 * machine. A step is about the work of evaluating one operator. docs/proofs.md states them. */
#ifndef TV_EXPR_BUDGET_H
#define TV_EXPR_BUDGET_H

enum {
    TV_REQUEST_STEPS = 600000000,
    /* Each query adds this to the request's steps, so that hard queries starve no easy one. */
    TV_STEPS_EARNED_BY_QUERY = 200000,
    TV_QUERY_STEPS = 200000000,
    /* For making a point smaller, once one is found. */
    TV_SHRINK_STEPS = 10000000,
    TV_SHRUNK_SYMBOLS = 8,

    /* What work costs. */
    TV_STEPS_PER_SUMMAND = 4,
    TV_STEPS_PER_LITERAL = 16,
    TV_STEPS_PER_FAULT_TERM = 200,
    TV_STEPS_PER_ISL_OPERATION = 8,
    TV_ISL_BITS_PER_PRICE = 20, /* so many more in its longest number add the price again */
    TV_ISL_CELLS_PER_STEP = 2,  /* an operation on a larger problem costs more */

    /* The fast paths. */
    TV_SUBSTITUTION_STEPS = 2000, /* for one comparison, and as much again for each summand */
    TV_SUBSTITUTION_DEPTH = 24,
    TV_PROBES = 27,
    TV_NONLINEAR_PROBES = 200,
    TV_SMALL_DOMAIN_STEPS = 4000,       /* a domain this cheap is tried point by point */
    TV_NONLINEAR_DOMAIN_STEPS = 200000, /* and this cheap, if symbols multiply or divide */

    /* The search. */
    TV_CASE_DEPTH = 600,
    TV_ISL_FIRST_OPERATIONS = 1000, /* a problem that needs more gets four times as many, again */
    TV_PAIRED_FACTORS = 5,          /* of so few, every two get a product to state lemmas in */
    TV_LEMMAS = 200,                /* for one problem */
    TV_DEGREE = 6,                  /* of a product */
    TV_PRODUCT_SUMMANDS = 256,      /* of a product, multiplied out */
    TV_STORED_SUMMANDS = 1000000,   /* of all the polynomials of a request */
};

#endif
