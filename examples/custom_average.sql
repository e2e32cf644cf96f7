-- An average of your own, in C: each sensor's mean temperature, without its lowest and highest
-- readings.
--
--     stc run examples/custom_average.sql

CREATE AGGREGATE FUNCTION trimmed_average(temperature DOUBLE) RETURNS DOUBLE LANGUAGE C AS $$
    typedef struct {
        double sum, lowest, highest;
        int64_t count;
    } State;

    void create(State *state) {
        state->lowest = INFINITY;
        state->highest = -INFINITY;
    }

    // Sessions need this, and with it overlapping windows share their work.
    void merge(State *state, State *other) {
        state->sum += other->sum;
        state->count += other->count;
        state->lowest = fmin(state->lowest, other->lowest);
        state->highest = fmax(state->highest, other->highest);
    }

    void accumulate(State *state, double temperature) {
        merge(state, &(State){temperature, temperature, temperature, 1});
    }

    double result(State *state, StcCall *call) {
        if (state->count < 3) {
            return stc_null(call);
        }
        return (state->sum - state->lowest - state->highest) / (state->count - 2);
    }
$$;

CREATE TABLE sensor (id STRING, epoch_seconds BIGINT, temperature DOUBLE) WITH (
  'connector' = 'filesystem',
  'path' = 'examples/sensors.csv',
  'format' = 'csv'
);

SELECT id, trimmed_average(temperature) AS average FROM sensor GROUP BY id;
