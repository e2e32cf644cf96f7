-- A table aggregate: each sensor's two highest temperatures. Every reading deletes the sensor's
-- earlier rows and inserts the new ones.
--
--     stc run examples/top_two_temperatures.sql

CREATE TABLE AGGREGATE FUNCTION top_two(temperature DOUBLE)
RETURNS TABLE (temperature DOUBLE, place INT) LANGUAGE C AS $$
    typedef struct {
        double highest[2];
        int32_t count;
    } State;

    void accumulate(State *state, double temperature) {
        if (state->count == 0 || temperature > state->highest[0]) {
            state->highest[1] = state->highest[0];
            state->highest[0] = temperature;
        } else if (state->count == 1 || temperature > state->highest[1]) {
            state->highest[1] = temperature;
        }
        state->count += state->count < 2;
    }

    void result(State *state, StcCall *call) {
        for (int32_t i = 0; i < state->count; i++) {
            emit(state->highest[i], i + 1);
        }
    }
$$;

CREATE TABLE sensor (id STRING, epoch_seconds BIGINT, temperature DOUBLE) WITH (
  'connector' = 'filesystem',
  'path' = 'examples/sensors.csv',
  'format' = 'csv'
);

SELECT id, top_two(temperature) AS (temperature, place) FROM sensor GROUP BY id;
