export default prose({});
